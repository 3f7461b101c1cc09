import { createParagraphs, getElementById, morphContent } from './dom.ts';

const messages = new Map<string, HTMLElement>();

export function getErrorLines(error: unknown): string[] {
  return (error instanceof Error ? error.message : String(error)).split('\n');
}

/**
 * Shows the result of a change until it is dismissed or replaced by a message with the same
 * `subject`. A message without `severity` is replaced by any later message.
 */
export function showMessage(
  subject: string,
  lines: readonly string[],
  severity?: 'warn' | 'bad',
): void {
  for (const key of [subject, '']) messages.get(key)?.remove();
  if (lines.length === 0) return;
  const message = document.createElement('div');
  const dismissButton = Object.assign(document.createElement('button'), { textContent: 'Dismiss' });
  dismissButton.addEventListener('click', () => message.remove());
  message.className = `notice ${severity ?? ''}`;
  message.append(dismissButton, ...createParagraphs(lines));
  messages.set(severity ? subject : '', message);
  getElementById('messages').prepend(message);
}

/** Shows why the page cannot be refreshed. Empty `lines` clear the error. */
export function showRefreshError(lines: readonly string[]): void {
  morphContent('fault', createParagraphs(lines));
}
