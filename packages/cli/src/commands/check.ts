import { formatCount } from '@skillyard/core/base';
import { type CheckOptions, type CheckReport, checkProject } from '@skillyard/core/commands';
import type { Command } from '../command.ts';
import { GLOBAL_OPTION, OFFLINE_OPTION } from '../options.ts';
import { style } from '../terminal.ts';
import { formatAnnotation } from '../views/annotations.ts';
import { formatDiagnosticLine } from '../views/problems.ts';

export const command: Command<CheckOptions, CheckReport> = {
  options: [OFFLINE_OPTION, GLOBAL_OPTION],
  examples: ['check', 'check --json'],
  run: ({ context, options }) => checkProject(context, options),
  printResult({ ok, skills, diagnostics }, { terminal, context }) {
    const formatFinding =
      context.env.GITHUB_ACTIONS === 'true' ? formatAnnotation : formatDiagnosticLine;
    if (diagnostics.length > 0)
      terminal.out(diagnostics.map((diagnostic) => formatFinding(diagnostic, context)).join('\n'));
    const errorCount = diagnostics.filter(({ severity }) => severity === 'error').length;
    terminal.err(
      ok
        ? `${style.green('Passed.')} ${formatCount(skills, 'skill')}.`
        : `${style.red('Failed.')} ${formatCount(errorCount, 'error')}.`,
    );
  },
  hasFailed: ({ ok }) => !ok,
};
