import { formatCount, formatNumber } from '@skillyard/core/base';
import type { PickRequest } from '@skillyard/core/commands';
import { describeCapabilities } from '@skillyard/core/kinds';
import { wrapAnsi } from 'fast-wrap-ansi';
import { style } from '../terminal.ts';
import {
  computeNameWidth,
  describeTokenCost,
  fitToWidth,
  formatSkillLine,
} from '../views/available-skills.ts';
import type { PickerRow, PickerState } from './list.ts';

const MAX_ROWS = 20;
const DETAIL_LINES = 4;
/** The title, search field, separator, total and key help, plus one line for the cursor. */
const FIXED_LINES = 6;
const CHECKBOX_WIDTH = 7;
const MAX_SUMMARY_NAMES = 8;

export interface TerminalSize {
  columns: number;
  rows: number;
}

/** Returns the number of list rows that fit on the screen. */
export function getPageSize({ rows }: TerminalSize): number {
  return Math.max(1, Math.min(MAX_ROWS, rows - FIXED_LINES - DETAIL_LINES));
}

/** Renders the picker as text. Only visible rows are formatted, so a long list is no slower. */
export function renderFrame(
  request: PickRequest,
  list: PickerState,
  size: TerminalSize,
  warning: string,
): string {
  const { extension, version, skills, taken } = request;
  const { rows, cursor, query, selectedSkills } = list;
  const width = size.columns - 1;
  const rowsPerPage = getPageSize(size);
  const firstRowIndex = Math.max(
    0,
    Math.min(cursor - Math.floor(rowsPerPage / 2), rows.length - rowsPerPage),
  );
  const nameWidth = computeNameWidth(skills, width - CHECKBOX_WIDTH);

  const visibleLines = rows.slice(firstRowIndex, firstRowIndex + rowsPerPage).map((row, index) => {
    const selectedCount = row.skills.filter((candidate) => selectedSkills.has(candidate)).length;
    const checkbox =
      selectedCount === 0 ? '[ ]' : style.green(selectedCount < row.skills.length ? '[-]' : '[x]');
    const pointer = firstRowIndex + index === cursor ? style.cyan('>') : ' ';
    const [skill] = row.skills;
    return skill && !row.heading
      ? `${pointer}  ${checkbox} ${formatSkillLine(skill, nameWidth, width - CHECKBOX_WIDTH)}`
      : `${pointer}${checkbox} ${style.bold(fitToWidth(`${row.heading} (${row.skills.length})`, width - CHECKBOX_WIDTH))}`;
  });
  const title = `Pick from ${formatCount(skills.length, taken > 0 ? 'more skill' : 'skill')} of ${extension} ${version}`;
  const position =
    rows.length > rowsPerPage ? ` ${formatNumber(cursor + 1)}/${formatNumber(rows.length)}` : '';
  const details = formatRowDetails(rows[cursor], width);
  // Space toggles a row even during a search, so the latest selections must stay visible.
  const recentNames = [...selectedSkills]
    .slice(-MAX_SUMMARY_NAMES)
    .reverse()
    .map(({ name }) => name)
    .join(', ');
  const keyHelp =
    width < 76
      ? 'Space pick · Enter add · Esc cancel · Ctrl+A all'
      : '↑↓ move · Space pick · Ctrl+A pick all shown · Enter add · Esc cancel';
  return [
    style.bold(fitToWidth(title, width)),
    `Search: ${query ? fitToWidth(query, width - 8) : style.dim(fitToWidth('type to filter', width - 8))}`,
    ...(rows.length > 0 ? visibleLines : ['  No skill matches.']),
    style.dim('─'.repeat(Math.max(0, width - position.length)) + position),
    ...Array.from({ length: DETAIL_LINES }, (_, index) => details[index] ?? ''),
    warning
      ? style.yellow(fitToWidth(warning, width))
      : style.bold(
          fitToWidth(
            `${formatNumber(selectedSkills.size)} picked, ${describeTokenCost([...selectedSkills])}${recentNames && `: ${recentNames}`}`,
            width,
          ),
        ),
    style.dim(fitToWidth(keyHelp, width)),
  ].join('\n');
}

/**
 * Formats the details of the row under the cursor. Truncates the description, so that the
 * capabilities always fit.
 */
function formatRowDetails(row: PickerRow | undefined, width: number): string[] {
  const [skill] = row?.skills ?? [];
  if (!row || !skill) return [];
  if (row.heading)
    return [
      fitToWidth(
        `${formatCount(row.skills.length, 'skill')}, ${describeTokenCost(row.skills)}`,
        width,
      ),
    ];
  const capabilities = describeCapabilities(skill.powers).join('; ');
  const metadataLines = [
    ...(capabilities ? [style.yellow(fitToWidth(`Has ${capabilities}`, width))] : []),
    ...(skill.needs.length > 0
      ? [style.cyan(fitToWidth(`Calls ${skill.needs.join(', ')}`, width))]
      : []),
  ];
  const availableLineCount = DETAIL_LINES - metadataLines.length;
  const text = fitToWidth(`${skill.name}: ${skill.description}`, width * DETAIL_LINES);
  const lines = wrapAnsi(text, width, { hard: true }).split('\n');
  return [
    ...lines.slice(0, availableLineCount - 1),
    fitToWidth(lines.slice(availableLineCount - 1).join(' '), width),
    ...metadataLines,
  ].filter(Boolean);
}
