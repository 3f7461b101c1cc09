import { escapeUnprintable } from '@skillyard/core/base';
import { renderStyles } from '../terminal.ts';
import { measureWidth, truncateToWidth } from './wide-text.ts';

/** The width used when there is no terminal. */
export const DEFAULT_TERMINAL_WIDTH = 80;

/** Matches text in which each character occupies one column. */
const SINGLE_WIDTH_TEXT = /^[ -~–—‘’“”…→]*$/;
/** Matches a word, or a copyable command, which must not be split across lines. */
const UNBREAKABLE_TOKEN = /(?<=: )(?:skillyard|npm|pip|uv) .*?(?:\.(?= )|$)|\S+/g;

/** Returns the number of terminal columns that `line` occupies, ignoring style codes. */
export function getDisplayWidth(line: string): number {
  if (SINGLE_WIDTH_TEXT.test(line)) return line.length;
  const text = renderStyles(line, false);
  return SINGLE_WIDTH_TEXT.test(text) ? text.length : measureWidth(text);
}

/** Returns the number of rows that `text` occupies in a terminal of `width` columns. */
export function countDisplayRows(text: string, width: number): number {
  return text
    .split('\n')
    .reduce((sum, line) => sum + Math.ceil(getDisplayWidth(line) / width || 1), 0);
}

/** Truncates an unstyled `line` to `width` columns, with an ellipsis. */
export function truncateWithEllipsis(line: string, width: number): string {
  if (SINGLE_WIDTH_TEXT.test(line))
    return line.length > width ? `${line.slice(0, width - 1)}…` : line;
  return truncateToWidth(escapeUnprintable(line), width);
}

/** Wraps `line` at word boundaries, and indents the continuation rows. */
export function wrapText(line: string, width: number): string {
  if (getDisplayWidth(line) <= width) return line;
  const indent = /^ */.exec(line)?.[0] ?? '';
  const [firstWord = '', ...words] = line.match(UNBREAKABLE_TOKEN) ?? [];
  const rows: string[] = [];
  let row = indent + firstWord;
  for (const word of words) {
    if (getDisplayWidth(row) + 1 + getDisplayWidth(word) <= width) row += ` ${word}`;
    else {
      rows.push(row);
      row = `${indent}  ${word}`;
    }
  }
  return [...rows, row].join('\n');
}
