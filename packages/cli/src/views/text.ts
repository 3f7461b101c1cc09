import { formatTable } from '@skillyard/core/base';
import { renderStyles } from '../terminal.ts';

/** Collapses untrusted `text` to one line, so that it cannot imitate a line of Skillyard's output. */
export function toSingleLine(text: string, maxLength = Number.POSITIVE_INFINITY): string {
  const line = text.replace(/\s{2,}|[^\S ]/g, ' ').trim();
  return line.length > maxLength ? `${[...line].slice(0, maxLength - 1).join('')}…` : line;
}

/** Joins the first `maxCount` items, and appends the count of the remainder. */
export function abbreviateList(items: readonly string[], maxCount = 8): string {
  const overflowSuffix = items.length > maxCount ? ` and ${items.length - maxCount} more` : '';
  return items.slice(0, maxCount).join(', ') + overflowSuffix;
}

export type ListFormatter = typeof abbreviateList;

export const formatFullList: ListFormatter = (items) => items.join(', ');

/** Formats a table whose cells may contain style codes. */
export function formatStyledTable(
  rows: ReadonlyArray<readonly string[]>,
  alignRight?: number[],
): string {
  return formatTable(rows, { alignRight, getWidth: (cell) => renderStyles(cell, false).length });
}

/** Formats untrusted `text` as one line, preserving spaces and escaping line breaks. */
export function toEscapedLine(text: string): string {
  return text.replace(/[^\S ]/g, (space) => JSON.stringify(space).slice(1, -1));
}
