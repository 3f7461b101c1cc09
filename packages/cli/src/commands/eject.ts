import { shortenPath } from '@skillyard/core/base';
import {
  type ChangeOptions,
  type ChangeReport,
  ejectAll,
  ejectSkill,
  type MergeReport,
  mergeUpstream,
} from '@skillyard/core/commands';
import { UPSTREAM_SUFFIX } from '@skillyard/core/kinds';
import { type Command, createUsageError } from '../command.ts';
import { CHANGE_OPTIONS, FORCE_OPTION, OFFLINE_OPTION } from '../options.ts';
import { style } from '../terminal.ts';
import { printChangeReport } from '../views/change.ts';
import { toSingleLine } from '../views/text.ts';

export const command: Command<
  ChangeOptions & { merge?: boolean; all?: boolean },
  ChangeReport & Partial<MergeReport>
> = {
  options: [
    ['--merge', "merge upstream's changes into a skill that you ejected"],
    ['--all', "stop using Skillyard: make all items unmanaged, in every agent's directory"],
    ...CHANGE_OPTIONS,
    FORCE_OPTION,
    OFFLINE_OPTION,
  ],
  examples: ['eject deploy', 'eject deploy --merge', 'eject subagent:reviewer', 'eject --all'],
  async run({ context, args: [skill], options }) {
    if (options.all && !skill && !options.merge) return ejectAll(context, options);
    if (options.all || !skill)
      throw createUsageError(
        'Name one skill, or give --all alone.',
        'For example: skillyard eject deploy',
      );
    if (!options.merge) return ejectSkill(context, skill, options);
    return mergeUpstream(context, skill, options);
  },
  printResult(report, invocation) {
    const { merged = [], conflicts = [] } = report;
    const formatPath = (path: string) => toSingleLine(shortenPath(path, invocation.context));
    const conflictPaths = new Set(conflicts.flatMap(({ path }) => [path, path + UPSTREAM_SUFFIX]));
    const mergedPaths = merged.filter((path) => !conflictPaths.has(path));
    printChangeReport(report, invocation, {
      doneMessage: mergedPaths.map((path) => `Merged ${formatPath(path)}`).join('\n'),
    });
    for (const { path, reason } of conflicts)
      invocation.terminal.err(
        `${style.red('conflict')}: ${formatPath(path)}: ${toSingleLine(reason)}.`,
      );
    if (conflicts.length > 0 && !report.dryRun) {
      invocation.terminal.err(
        `${style.cyan('next')}: Resolve the conflicts manually, or revert with skillyard undo.`,
      );
    }
  },
  hasFailed: ({ conflicts = [] }) => conflicts.length > 0,
};
