import type { ComponentConflict, Conflict, ConflictResolution } from '@skillyard/core/commands';
import { style } from '../terminal.ts';
import { formatOrigin } from './skills.ts';
import { formatStyledTable, toSingleLine } from './text.ts';

const CONFLICT_LABELS = {
  tie: 'an unresolved conflict',
  personal: "your personal skill shadows the project's in some agents",
  settled: 'resolved',
};

export function formatCandidates({ name, kind, rivals }: Conflict | ComponentConflict): string {
  const rows = rivals.map((candidate, index) => [
    `  ${formatOrigin(candidate)}`,
    index === 0 ? 'in use' : '',
    style.dim(toSingleLine(candidate.description, 70)),
  ]);
  return `${style.bold(name)}: ${CONFLICT_LABELS[kind]}\n${formatStyledTable(rows)}`;
}

/** Formats a conflict and the commands that resolve it. */
export function formatConflict(conflict: Conflict | ComponentConflict): string {
  const { name, kind, rivals } = conflict;
  const globalCandidate = rivals.find(({ scope }) => scope === 'global');
  const usableCandidates = rivals.filter(({ can }) => can.includes('use'));
  const flags =
    kind === 'personal'
      ? [`--from '${globalCandidate?.origin}' --as ${name}-personal`]
      : usableCandidates.map(({ origin, isGlobal }) => `${isGlobal ? '-g ' : ''}--use ${origin}`);
  const commands = flags.map(
    (flag) => `  ${style.cyan('next')}: ${toSingleLine(`skillyard resolve ${name} ${flag}`)}`,
  );
  return [formatCandidates(conflict), ...commands].join('\n');
}

export function describeResolution(name: string, resolution: ConflictResolution): string {
  if ('use' in resolution) return toSingleLine(`"${name}" comes from ${resolution.use}.`);
  if ('forget' in resolution) return toSingleLine(`Removed the resolution for "${name}".`);
  const outcome = 'as' in resolution ? `is now "${resolution.as}"` : 'is excluded';
  return toSingleLine(`"${name}" of ${resolution.from} ${outcome}.`);
}
