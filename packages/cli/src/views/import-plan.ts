import type { ImportItem } from '@skillyard/core/commands';
import { style } from '../terminal.ts';
import { formatStyledTable, toSingleLine } from './text.ts';

const ACTION_LABELS: Record<ImportItem['action'], string> = {
  import: style.green('import'),
  update: style.green('update'),
  keep: style.yellow('keep'),
  skip: style.dim('skip'),
  fail: style.red('fail'),
};

export function formatImportPlan(plan: readonly ImportItem[]): string {
  if (plan.length === 0) {
    return "Nothing to import. Searched for the lockfile of `skills`, skills-npm's links, and the packages of pi and Elyra.";
  }
  return formatStyledTable(
    plan.map(({ action, skill, source, tool, reason }) => [
      ACTION_LABELS[action],
      toSingleLine(skill ?? '-'),
      style.dim(`${toSingleLine(source ?? 'no source')} (${tool})`),
      toSingleLine(reason),
    ]),
  );
}
