import { once } from 'node:events';
import { printable } from '../system/text.js';
import { progressBar } from './progress-bar.js';

export const bar = progressBar();

/** Writes results to standard output, and waits if its reader is behind. */
export async function print(text: string): Promise<void> {
  if (process.stdout.isTTY) bar.stop();
  if (!process.stdout.write(text)) await once(process.stdout, 'drain');
}

export function warn(message: string): void {
  bar.stop();
  process.stderr.write(`pagewise: ${printable(message)}\n`);
}

/** Names a failure on standard error, and has the command end with `exitCode`. */
export function complain(message: string, exitCode = 1): void {
  warn(message);
  process.exitCode = exitCode;
}

/** Columns that line up: the first to the left, the others to the right. */
export function formatTable(rows: readonly (readonly (string | number)[])[]): string {
  const cells = rows.map((row) => row.map((cell) => printable(String(cell))));
  const widths = cells[0].map((_, column) => Math.max(...cells.map((row) => row[column].length)));
  const pad = (cell: string, column: number): string =>
    column === 0 ? cell.padEnd(widths[0]) : cell.padStart(widths[column]);
  return cells.map((row) => `${row.map(pad).join('  ')}\n`).join('');
}
