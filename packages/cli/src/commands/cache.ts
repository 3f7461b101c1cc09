import { formatCount, formatSize } from '@skillyard/core/base';
import { type PruneReport, pruneCache } from '@skillyard/core/commands';
import { type Command, createUsageError } from '../command.ts';
import { WRITE_OPTIONS } from '../options.ts';
import { toSingleLine } from '../views/text.ts';

export const command: Command<{ grace?: string; dryRun?: boolean }, PruneReport> = {
  options: [['--grace <hours>', 'keep entries newer than this (default: 24)'], ...WRITE_OPTIONS],
  examples: ['cache prune', 'cache prune --grace 0 --dry-run'],
  async run({ context, args, options: { grace, dryRun } }) {
    if (args[0] !== 'prune')
      throw createUsageError(`"cache ${args[0]}" is not a command.`, 'Run skillyard cache prune.');
    if (grace !== undefined && !/^\d+(?:\.\d+)?$/.test(grace)) {
      throw createUsageError(
        `"${grace}" is not a number of hours.`,
        'Use a number, such as --grace 0.',
      );
    }
    return pruneCache(context, { grace: grace === undefined ? undefined : Number(grace), dryRun });
  },
  printResult({ dryRun, removed, bytes, inUse, recent }, { terminal }) {
    if (removed.length > 0)
      terminal.out(removed.map((directory) => toSingleLine(directory)).join('\n'));
    const recentSuffix =
      recent > 0 ? `, ${recent} unused but recent (--grace 0 removes those too)` : '';
    terminal.err(
      `${dryRun ? 'Would remove' : 'Removed'} ${formatCount(removed.length, 'version')}, ${formatSize(bytes)}. Kept ${inUse} in use${recentSuffix}.`,
    );
  },
};
