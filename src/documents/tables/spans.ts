// Sets blocks of writing into the grid, and finds how far each cell spans.
import type { Box } from '../../geometry/box.js';
import { grow, middleX } from '../layout/measures.js';
import type { Block } from './blocks.js';
import type { GridPlace } from './cell.js';
import type { Grid, GridCell } from './grid.js';
import type { Sheet } from './rules.js';

/** Every block has its own place before any cell spreads, so that a span takes only blank places. */
export function placeBlocks(
  grid: Grid,
  blocks: readonly Block[],
  areColumnsRuled: boolean,
  sheet: Sheet,
): void {
  const placed = blocks.map((block) => ({ block, cell: grid.write(block.box) }));
  for (const { block, cell } of placed) spanWriting(grid, cell, block, sheet);
  if (areColumnsRuled) {
    for (const { block, cell } of placed) if (block.isBoxed) spanToRules(grid, cell, sheet);
    return;
  }
  const headings = placed.filter(({ block }) => block.isHeading);
  const lowest = headings.reduce((most, { block }) => Math.max(most, block.box[1]), 0);
  for (const { block, cell } of headings)
    spanHeading(grid, cell, block.box, block.box[3] < lowest, sheet);
}

function spanWriting(
  grid: Grid,
  cell: GridCell,
  { box, first, last }: Block,
  { size }: Sheet,
): void {
  const [, top, , bottom] = grow(box, 0, -0.4 * size);
  grid.spread(cell, 'right', ({ column }) => column <= last);
  grid.spread(cell, 'left', ({ column }) => column >= first);
  grid.spread(cell, 'down', ({ row }) => grid.ys[row] < bottom);
  grid.spread(cell, 'up', ({ row }) => grid.ys[row + 1] > top);
}

/** A cell goes on up and down where other columns have a rule, and its own has none. */
function spanToRules(grid: Grid, cell: GridCell, { size, across }: Sheet): void {
  const [left, , right] = grid.boxOf(cell);
  const isOpen = (y: number): boolean =>
    across.touching(grow([left, y, right, y], -size / 2, size)).length === 0 &&
    across.touching([0, y - size / 2, Infinity, y + size / 2]).length > 0;
  grid.spread(cell, 'down', ({ row }) => isOpen(grid.ys[row]));
  grid.spread(cell, 'up', ({ row }) => isOpen(grid.ys[row + 1]));
}

/**
 * A heading spans the columns of its underline, as far as it stands in the middle of them. One with
 * others below it needs no underline of its own.
 */
function spanHeading(
  grid: Grid,
  cell: GridCell,
  ink: Box,
  isUpper: boolean,
  { size, across }: Sheet,
): void {
  const x = middleX(ink);
  // A rule from the first column on is the table's, not the heading's.
  const underline = across
    .touching([x, ink[3], x, ink[3] + 1.5 * size])
    .find(([start]) => start > (grid.xs[0] + grid.xs[1]) / 2);
  if (!underline && !isUpper) return;
  const [left, right] = underline
    ? [underline[0], underline[2]]
    : [grid.xs[1], grid.xs[grid.columns]];
  const isWithin = (reach: number) => (strip: GridPlace) =>
    Math.abs(middleX(grid.boxOf(strip)) - x) < reach;
  grid.spread(cell, 'left', isWithin(Math.min(x - left, right - x)));
  grid.spread(cell, 'right', isWithin(Math.min(x - grid.xs[cell.column], right - x)));
}
