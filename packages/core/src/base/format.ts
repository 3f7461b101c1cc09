const SIZE_UNITS = ['B', 'KiB', 'MiB', 'GiB'];

/** Formats an integer, such as `12,000`. `toLocaleString` would slow every command by loading ICU. */
export function formatNumber(value: number): string {
  return value < 1000 ? String(value) : String(value).replace(/\B(?=(?:\d{3})+$)/g, ',');
}

/** `1 skill`, `2,000 tokens`. */
export function formatCount(count: number, noun: string): string {
  return `${formatNumber(count)} ${noun}${count === 1 ? '' : 's'}`;
}

const MAX_LISTED_NAMES = 6;

/** Joins the first `MAX_LISTED_NAMES` of `names`, for use in a sentence. */
export function formatTruncatedList(names: readonly string[]): string {
  return (
    names.slice(0, MAX_LISTED_NAMES).join(', ') + (names.length > MAX_LISTED_NAMES ? ', …' : '')
  );
}

/** Joins the first `maxCount` of `items`, and counts the others: `a, b and 3 more`. */
export function formatLimitedList(items: readonly string[], maxCount: number): string {
  const omittedCount = items.length - maxCount;
  return (
    items.slice(0, maxCount).join(', ') + (omittedCount > 0 ? ` and ${omittedCount} more` : '')
  );
}

/** Quotes `argument` for a shell, if necessary. */
export function quoteShellArgument(argument: string): string {
  return /^[\w@%+=:,./-][\w@%+=:,./#-]*$/.test(argument)
    ? argument
    : `'${argument.replaceAll("'", "'\\''")}'`;
}

/** Formats a size such as `1.5 KiB`, in the binary units that `limits` uses. */
export function formatSize(bytes: number): string {
  const exponent = Math.min(Math.floor(Math.log2(bytes || 1) / 10), SIZE_UNITS.length - 1);
  return `${Number((bytes / 1024 ** exponent).toFixed(1))} ${SIZE_UNITS[exponent]}`;
}

export interface TableOptions {
  /** The indexes of the columns that are aligned to the right. */
  alignRight?: readonly number[];
  /** Returns the visible width of a cell, for cells that contain colour codes. */
  getWidth?: (cell: string) => number;
}

/** Aligns cells in columns, two spaces apart. */
export function formatTable(
  rows: ReadonlyArray<readonly string[]>,
  { alignRight = [], getWidth = (cell) => cell.length }: TableOptions = {},
): string {
  const widths: number[] = [];
  for (const row of rows) {
    for (const [column, cell] of row.entries()) {
      widths[column] = Math.max(widths[column] ?? 0, getWidth(cell));
    }
  }
  function padCell(cell: string, column: number): string {
    const padding = ' '.repeat((widths[column] ?? 0) - getWidth(cell));
    return alignRight.includes(column) ? padding + cell : cell + padding;
  }
  return rows.map((row) => row.map(padCell).join('  ').trimEnd()).join('\n');
}
