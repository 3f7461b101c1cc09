import { getSourceInfo, type SourceInfo } from '@skillyard/core/commands';
import type { Command } from '../command.ts';
import { GLOBAL_OPTION } from '../options.ts';
import { formatInfo, formatNextSteps } from '../views/info.ts';
import { printDiagnostics } from '../views/problems.ts';

export const command: Command<{ global?: boolean; plugin?: string }, SourceInfo> = {
  options: [
    ['-p, --plugin <name>', 'inspect one plugin of a marketplace, whatever its source'],
    GLOBAL_OPTION,
  ],
  examples: ['info @acme/kit', 'info acme/skills#v2', 'info acme/marketplace --plugin review'],
  run: ({ context, args: [spec = ''], options }) => getSourceInfo(context, spec, options),
  printResult(result, invocation) {
    const { terminal, args, options } = invocation;
    terminal.out(formatInfo(result, terminal.columns));
    // Omits warnings about a skill's text, which concern its author; `show --from` prints them.
    const relevantDiagnostics = result.diagnostics.filter(
      ({ line, severity, code }) => !line || severity === 'error' || code === 'hidden-text',
    );
    printDiagnostics(relevantDiagnostics, invocation);
    terminal.err(formatNextSteps(result, args[0] ?? '', options.plugin));
  },
};
