import { openSkills, type ServedSkills } from '@skillyard/server/served-skills';
import type { Invocation } from './command.ts';
import type { HostOptions } from './host-options.ts';
import { printDiagnostics } from './views/problems.ts';
import { toSingleLine } from './views/text.ts';

/** Opens the skills for `serve` or `mcp`, and prints their diagnostics. */
export async function openServedSkills(invocation: Invocation<HostOptions>): Promise<ServedSkills> {
  const { context, options, terminal } = invocation;
  const skills = await openSkills(
    { ...context, onProgress() {}, askConsent: undefined },
    {
      global: options.global,
      only: options.only,
      warn: (message) => terminal.err(`warning: ${toSingleLine(message)}`),
    },
  );
  printDiagnostics((await skills.read()).diagnostics, invocation);
  return skills;
}
