import { renderStyles, style } from '../terminal.ts';
import { getDisplayWidth, truncateWithEllipsis } from './width.ts';

const COLUMN_GAP = '  ';

export interface Column<Row> {
  label: string;
  /** Returns the cell text without colour. */
  formatCell(row: Row): string;
  applyStyle?(text: string): string;
  /** The maximum fraction of the screen width. A column without it is numeric. */
  maxWidthRatio?: number;
  /** The minimum screen width at which the column is shown. */
  minScreenWidth?: number;
}

/** The final column, which uses the remaining width. */
export interface LastColumn<Row> {
  label: string;
  /** The text may be coloured. Text wider than `availableWidth` is truncated and loses its colour. */
  formatCell(row: Row, availableWidth: number): string;
}

/** Returns the column's label and cells, padded to the column width. */
function fitColumn<Row>(rows: readonly Row[], column: Column<Row>, screenWidth: number) {
  const { label, formatCell, applyStyle = (text) => text, maxWidthRatio } = column;
  const cells = rows.map(formatCell);
  // Origins and counts repeat, so each distinct string is measured and padded once.
  const widths = new Map<string, number>();
  let maxWidth = label.length;
  for (const text of new Set(cells)) {
    const width = maxWidthRatio ? getDisplayWidth(text) : text.length;
    widths.set(text, width);
    if (width > maxWidth) maxWidth = width;
  }
  const width = maxWidthRatio
    ? Math.min(maxWidth, Math.max(1, Math.floor(screenWidth * maxWidthRatio)))
    : maxWidth;
  function padCell(text: string, textWidth: number, color: typeof applyStyle): string {
    if (!maxWidthRatio) return color(text.padStart(width)) + COLUMN_GAP;
    const clippedText = textWidth > width ? truncateWithEllipsis(text, width) : text;
    const padding = width - (textWidth > width ? getDisplayWidth(clippedText) : textWidth);
    return color(clippedText) + ' '.repeat(Math.max(0, padding)) + COLUMN_GAP;
  }
  const paddedCells = new Map<string, string>();
  widths.forEach(
    (textWidth, text) => void paddedCells.set(text, padCell(text, textWidth, applyStyle)),
  );
  return { width, label: padCell(label, label.length, style.cyan), cells, paddedCells };
}

/**
 * Returns the header line and one line per row. If `screenWidth` is infinite, nothing is truncated
 * or omitted.
 */
export function fitColumns<Row>(
  rows: readonly Row[],
  allColumns: ReadonlyArray<Column<Row>>,
  lastColumn: LastColumn<Row>,
  screenWidth: number,
): string[] {
  const columns = allColumns
    .filter(({ minScreenWidth = 0 }) => minScreenWidth <= screenWidth)
    .map((column) => fitColumn(rows, column, screenWidth));
  const availableWidth = Math.max(
    1,
    columns.reduce((remaining, { width }) => remaining - width - COLUMN_GAP.length, screenWidth),
  );
  const clipLastCell = (text: string) =>
    Number.isFinite(availableWidth) && getDisplayWidth(text) > availableWidth
      ? truncateWithEllipsis(renderStyles(text, false), availableWidth)
      : text;
  const lines = rows.map((row, index) => {
    let line = '';
    for (const { cells, paddedCells } of columns) line += paddedCells.get(cells[index] ?? '');
    return line + clipLastCell(lastColumn.formatCell(row, availableWidth));
  });
  return [
    columns.map(({ label }) => label).join('') + clipLastCell(style.cyan(lastColumn.label)),
    ...lines,
  ];
}
