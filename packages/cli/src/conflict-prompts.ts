import { dirname } from 'node:path';
import type { FileTree } from '@skillyard/core/base';
import {
  createTextFile,
  diffTrees,
  readDirectoryTree,
  readText,
  SkillyardError,
} from '@skillyard/core/base';
import type { ComponentConflict, ComponentInfo } from '@skillyard/core/commands';
import {
  type ChangeOptions,
  type Conflict,
  type ConflictCandidate,
  type ConflictResolution,
  resolveConflict,
} from '@skillyard/core/commands';
import { normalizeName } from '@skillyard/core/kinds';
import type { Invocation } from './command.ts';
import { promptForSelection, promptForText } from './prompts.ts';
import { style } from './terminal.ts';
import { colorDiff, printChangeReport } from './views/change.ts';
import { describeResolution, formatCandidates } from './views/conflicts.ts';
import { formatError } from './views/problems.ts';

const MAX_DIFF_LINES = 60;
const ACTION_LABELS = { use: 'Use', rename: 'Rename', exclude: 'Exclude' };

/** Prompts for a resolution of each conflict. Returns whether `conflicts` is non-empty. */
export async function promptForResolutions(
  conflicts: ReadonlyArray<Conflict | ComponentConflict>,
  invocation: Invocation<ChangeOptions>,
): Promise<boolean> {
  for (const conflict of conflicts) {
    invocation.terminal.err(`\n${formatCandidates(conflict)}\n${formatDifferences(conflict)}`);
    while (!(await promptForResolution(conflict, invocation)));
  }
  return conflicts.length > 0;
}

/** Reads a skill's directory, or the single file that declares a component. */
function readCandidateFiles(candidate: ConflictCandidate | ComponentInfo): FileTree {
  if (!('kind' in candidate)) return readDirectoryTree(dirname(candidate.path));
  return new Map([[candidate.name, createTextFile(readText(candidate.path) ?? '')]]);
}

function formatDifferences({
  rivals: [winner, ...otherCandidates],
}: Conflict | ComponentConflict): string {
  const diffs = otherCandidates.map((candidate) => {
    const lines = diffTrees(
      readCandidateFiles(winner ?? candidate),
      readCandidateFiles(candidate),
      [winner?.origin ?? '', candidate.origin],
    ).split('\n');
    const overflowSuffix =
      lines.length > MAX_DIFF_LINES
        ? style.dim(`\n… ${lines.length - MAX_DIFF_LINES} more lines`)
        : '';
    return colorDiff(lines.slice(0, MAX_DIFF_LINES).join('\n')) + overflowSuffix;
  });
  return diffs.join('\n');
}

/**
 * Prompts for the resolution of one conflict. Returns false if the new name was rejected, so that
 * the caller retries.
 */
async function promptForResolution(
  { name, kind, rivals }: Conflict | ComponentConflict,
  invocation: Invocation<ChangeOptions>,
): Promise<boolean> {
  const selectableCandidates =
    kind === 'personal' ? rivals.filter(({ scope }) => scope === 'global') : rivals;
  const choices = (Object.keys(ACTION_LABELS) as Array<keyof typeof ACTION_LABELS>).flatMap(
    (action) =>
      selectableCandidates
        .filter(({ can }) => can.includes(action))
        .map(
          (candidate) =>
            [`${ACTION_LABELS[action]} ${candidate.origin}`, { action, candidate }] as const,
        ),
  );
  const selection = await promptForSelection(`What about "${name}"?`, [
    ...choices,
    ['Leave it for now', undefined],
  ]);
  if (!selection) return true;
  const { origin: from, scope, isGlobal } = selection.candidate;
  const suggestion =
    scope === 'global'
      ? `${name}-personal`
      : normalizeName(`${from.replace(/^\W+|\/.*/g, '')}-${selection.candidate.name}`);
  const resolution: ConflictResolution =
    selection.action === 'use'
      ? { use: from }
      : selection.action === 'exclude'
        ? { from, exclude: true }
        : { from, as: await promptForText('Its new name', suggestion) };
  try {
    const global = isGlobal && !(scope === 'global' && 'as' in resolution);
    const report = await resolveConflict(invocation.context, name, resolution, {
      ...invocation.options,
      global,
    });
    printChangeReport({ ...report, diagnostics: [] }, invocation, {
      doneMessage: describeResolution(name, resolution),
    });
    return true;
  } catch (error) {
    if (!(error instanceof SkillyardError) || !/^(?:name-taken|bad-name)$/.test(error.code))
      throw error;
    invocation.terminal.err(formatError(error));
    return false;
  }
}
