import {
  type ChangeOptions,
  type ChangeReport,
  type ConflictResolution,
  findConflicts,
  resolveConflict,
} from '@skillyard/core/commands';
import type { ConflictsOutput } from '../api-types.ts';
import { type Command, createUsageError } from '../command.ts';
import { CHANGE_OPTIONS, FORCE_OPTION, LOCAL_OPTION, OFFLINE_OPTION } from '../options.ts';
import { printChangeReport } from '../views/change.ts';
import { describeResolution, formatConflict } from '../views/conflicts.ts';

interface Options extends ChangeOptions {
  use?: string;
  from?: string;
  as?: string;
  exclude?: boolean;
  forget?: boolean;
}

/** The change report or, if the flags specify no resolution, the remaining conflicts. */
type Result = ChangeReport | ConflictsOutput;

function parseResolutionFlags({
  use,
  from,
  as,
  exclude,
  forget,
}: Options): ConflictResolution | undefined {
  const flagCount = [use, from, as, exclude, forget].filter((flag) => flag !== undefined).length;
  if (flagCount === 0) return undefined;
  if (flagCount === 1 && use !== undefined) return { use };
  if (flagCount === 1 && forget) return { forget };
  if (flagCount === 2 && from !== undefined && as !== undefined) return { from, as };
  if (flagCount === 2 && from !== undefined && exclude) return { from, exclude };
  throw createUsageError(
    'These flags do not specify one resolution.',
    'Use --use, --from with --as, --from with --exclude, or --forget.',
  );
}

export const command: Command<Options, Result> = {
  options: [
    [
      '--use <extension>',
      "assign the name to this extension's skill, or to an unmanaged directory",
    ],
    ['--from <extension>', 'the extension, or the directory, that --as or --exclude applies to'],
    ['--as <name>', 'expose that skill under another name'],
    ['--exclude', 'exclude that skill'],
    ['--forget', 'remove every resolution for this name'],
    LOCAL_OPTION,
    ...CHANGE_OPTIONS,
    FORCE_OPTION,
    OFFLINE_OPTION,
  ],
  examples: [
    'resolve',
    'resolve code-review --use @acme/kit',
    'resolve code-review --from @other/kit --as other-review',
    'resolve code-review --from @other/kit --exclude',
  ],
  async run(invocation) {
    const { context, args, options, terminal } = invocation;
    const resolution = parseResolutionFlags(options);
    if (resolution && !args[0])
      throw createUsageError(
        'The <skill> argument is missing.',
        'Run skillyard resolve <skill> with those flags.',
      );
    if (resolution) return resolveConflict(context, args[0] ?? '', resolution, options);
    if (terminal.isInteractive) {
      const { promptForResolutions } = await import('../conflict-prompts.ts');
      if (await promptForResolutions(await findConflicts(context, args[0], options), invocation))
        return { conflicts: await findConflicts(context, undefined, options) };
    }
    return { conflicts: await findConflicts(context, args[0], options) };
  },
  printResult(result, invocation) {
    const resolution = parseResolutionFlags(invocation.options);
    if (!('conflicts' in result))
      printChangeReport(result, invocation, {
        doneMessage: resolution && describeResolution(invocation.args[0] ?? '', resolution),
      });
    else if (result.conflicts.length === 0)
      invocation.terminal.err('There are no conflicts to resolve.');
    else invocation.terminal.out(result.conflicts.map(formatConflict).join('\n\n'));
  },
  hasFailed: (result) =>
    'conflicts' in result && result.conflicts.some(({ kind }) => kind === 'tie'),
};
