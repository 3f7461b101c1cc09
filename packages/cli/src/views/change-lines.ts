import type { ExtensionChange } from '@skillyard/core/commands';
import { style } from '../terminal.ts';
import { toSingleLine } from './text.ts';

export const CHANGE_SIGNS = {
  added: style.green('+'),
  removed: style.red('-'),
  changed: style.yellow('~'),
};

/** A line of a change report or of its summary. */
export interface ChangeLine {
  text: string;
  /** Whether the line is written to stderr even in a dry run. */
  isProblem?: boolean;
  /** Whether whitespace is significant, so that the line must not be wrapped. */
  isExact?: boolean;
}

export function formatExtensionHeading({
  name,
  from,
  to,
  package: directory,
}: ExtensionChange): string {
  const sign = CHANGE_SIGNS[from === null ? 'added' : to === null ? 'removed' : 'changed'];
  const versions = from && to && from !== to ? `${from} → ${to}` : (to ?? from);
  return `${sign} ${style.bold(name)} ${versions}${directory ? ` in ${toSingleLine(directory)}` : ''}`;
}

export function formatNote(note: string): string {
  return `${style.cyan('note')}: ${toSingleLine(note)}`;
}
