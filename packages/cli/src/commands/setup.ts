import { shortenPath } from '@skillyard/core/base';
import {
  type SetupOptions,
  type SetupReport,
  setUpGitHooks,
  syncAfterCheckout,
} from '@skillyard/core/commands';
import type { SetupRunOutput } from '../api-types.ts';
import { type Command, createUsageError } from '../command.ts';
import { DRY_RUN_OPTION } from '../options.ts';
import { style } from '../terminal.ts';
import { printChangeReport } from '../views/change.ts';

type Result = SetupReport | SetupRunOutput;

export const command: Command<SetupOptions & { run?: boolean }, Result> = {
  options: [
    ['--off', 'remove the hooks, and restore the previous ones'],
    ['--run', 'run the hook action: quietly sync this directory with its lockfile'],
    DRY_RUN_OPTION,
  ],
  examples: ['setup', 'setup --off'],
  async run({ context, options }) {
    if (!options.run) return setUpGitHooks(context, options);
    if (options.off || options.dryRun)
      throw createUsageError(
        '--run takes no other flag.',
        'Try: skillyard install --frozen --dry-run',
      );
    return { installed: (await syncAfterCheckout(context)) ?? null };
  },
  printResult(result, invocation) {
    if ('installed' in result) {
      if (result.installed) printChangeReport(result.installed, invocation);
      return;
    }
    const { terminal, context, options } = invocation;
    const state = options.off ? 'Git runs no Skillyard hook.' : 'Git keeps the skills in sync.';
    const lines = [
      ...result.hooks.map(({ path, action }) => `${action} ${shortenPath(path, context)}`),
      ...result.notes.map((note) => `${style.cyan('note')}: ${note}`),
    ];
    if (result.dryRun) terminal.out([...lines, 'Dry run: nothing was changed.'].join('\n'));
    else
      terminal.err(
        [...lines, `${result.changed ? style.green('Done.') : 'Up to date.'} ${state}`].join('\n'),
      );
  },
};
