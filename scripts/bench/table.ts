import { arch, cpus, loadavg, totalmem, type } from 'node:os';
import { markdownTable } from 'markdown-table';

/** A number is rounded; a missing value is an empty cell. */
export type Cell = string | number | undefined;

function formatCell(cell: Cell): string {
  if (typeof cell !== 'number') return cell ?? '';
  return cell.toLocaleString('en-US', { maximumFractionDigits: cell < 10 ? 1 : 0 });
}

/** Prints a Markdown table that is also aligned in a terminal. */
export function printTable(title: string, header: string[], rows: Cell[][]): void {
  const formattedRows = [header, ...rows].map((row) =>
    header.map((_, column) => formatCell(row[column])),
  );
  const isNumeric = (column: number) => rows.some((row) => typeof row[column] === 'number');
  const align = header.map((_, column) => (isNumeric(column) ? 'right' : ''));
  console.log(`\n${title}\n\n${markdownTable(formattedRows, { align })}`);
}

/** Formats `numerator / denominator`, such as `2.5x`. */
export function formatRatio(numerator: number, denominator: number): string {
  return `${(numerator / denominator).toFixed(1)}x`;
}

/** Describes the OS, CPU, memory, Node version and load, so that results can be compared. */
export function describeMachine(): string {
  const processor = `${cpus().length} x ${cpus()[0]?.model.trim()}`;
  const memory = `${Math.round(totalmem() / 2 ** 30)} GiB`;
  const load = `load ${loadavg()[0]?.toFixed(1)}`;
  return [`${type()} ${arch()}`, processor, memory, `Node ${process.versions.node}`, load].join(
    ', ',
  );
}
