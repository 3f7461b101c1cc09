import {
  hasErrors,
  type LintPathOptions,
  type LintReport,
  lintPath,
  toSarif,
} from '@skillyard/core/authoring';
import packageJson from '../../../../package.json' with { type: 'json' };
import { type Command, createUsageError } from '../command.ts';
import { printLintReport } from '../views/findings.ts';

interface Options extends LintPathOptions {
  format?: string;
  strict?: boolean;
}

export const command: Command<Options, LintReport> = {
  options: [
    ['--fix', 'apply automatic fixes, and preserve all other text'],
    ['--dry-run', 'with --fix, only report what would be fixed'],
    ['--strict', 'fail on warnings too'],
    ['--format <format>', 'how to print the findings', ['text', 'json', 'sarif']],
  ],
  examples: ['lint', 'lint skills/deploy --fix', 'lint --format sarif > lint.sarif'],
  async run({ args: [path], options, context }) {
    if (options.json && options.format && options.format !== 'json') {
      throw createUsageError(
        `--json and --format ${options.format} are mutually exclusive.`,
        'Pass one of them.',
      );
    }
    return lintPath(context, path, { ...options, fromRepository: options.format === 'sarif' });
  },
  printResult(report, { options, terminal }) {
    if (options.format === 'sarif') terminal.json(toSarif(report.diagnostics, packageJson.version));
    else if (options.format === 'json') terminal.json(report);
    else printLintReport(report, terminal, options.dryRun);
  },
  hasFailed: ({ diagnostics }, { options }) =>
    options.strict ? diagnostics.length > 0 : hasErrors(diagnostics),
};
