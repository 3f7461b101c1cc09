import type { ConsentRequest } from '@skillyard/core/base';
import type { Terminal } from './terminal.ts';

/**
 * Returns core's progress and consent callbacks. Other downloads continue during a prompt, so their
 * progress is suppressed. No flag grants this consent: `--yes` is often passed before the user has
 * seen which host a project names.
 */
export function createConsentOptions(terminal: Terminal) {
  let isPrompting = false;
  async function askConsent({ message, question }: ConsentRequest): Promise<boolean> {
    isPrompting = true;
    try {
      const { promptForConfirmation } = await import('./prompts.ts');
      terminal.err(message);
      return await promptForConfirmation(question);
    } finally {
      isPrompting = false;
    }
  }
  return {
    onProgress: (message: string) => void (isPrompting || terminal.progress(message)),
    askConsent: terminal.isInteractive ? askConsent : undefined,
  };
}
