// What Markdown and HTML are both written from.
import type { Cell } from '../regions.js';
import type { Crop } from './writer.js';

export type TableCell = Omit<Cell, 'box'>;

export interface Item {
  kind: 'item';
  lines: string[];
  /** A bulleted item has none. */
  number?: number;
  /** From 0, and at most one more than that of the item before it. */
  depth: number;
}

/** `lines` are parted by breaks that the author meant. */
export type Block =
  | { kind: 'heading'; level: number; text: string }
  | { kind: 'text'; lines: string[] }
  | Item
  | { kind: 'table'; cells: TableCell[] }
  | { kind: 'figure'; page: number; crop: Crop; lines: string[] }
  | { kind: 'failure'; text: string };

/** Rows of equal length. A cell that spans several places is in the first, and the others are empty. */
export function gridOf(cells: readonly TableCell[]): string[][] {
  const rows = cells.reduce((most, cell) => Math.max(most, cell.row + cell.rowSpan), 0);
  const columns = cells.reduce((most, cell) => Math.max(most, cell.column + cell.columnSpan), 0);
  const grid = Array.from({ length: rows }, () => Array<string>(columns).fill(''));
  for (const { row, column, text } of cells) grid[row][column] = text;
  return grid;
}

/** Less the dots that lead the eye to the next column. */
export const withoutLeaders = (text: string): string =>
  text.replace(/ ?\.{4,}| \.{2,3}$/g, '').trim();
