// From the picture of a table, and its words, to its grid.
import type { Box } from '../../geometry/box.js';
import { heightOf, medianOf, middleX, middleY, widthOf } from '../layout/measures.js';
import type { Raster, Word } from '../page.js';
import { blocksOf } from './blocks.js';
import { columnsOf } from './columns.js';
import { dividersOf, drawnDividers, type Interval } from './dividers.js';
import { linesOfEntries } from './entries.js';
import { Grid } from './grid.js';
import { inkOf } from './ink.js';
import { phrasesOf } from './phrases.js';
import { edgesOf, Rules, type Sheet } from './rules.js';
import { placeBlocks } from './spans.js';

/** The table lies within `bounds` of the level picture. Its text is about `guess` pixels high. */
export function gridOf(grey: Raster, bounds: Box, words: readonly Word[], guess: number): Grid {
  const [left, top, right, bottom] = bounds;
  const isAcross = (x: number): boolean => x > left && x < right;
  const isDown = (y: number): boolean => y > top && y < bottom;

  const edges = edgesOf(grey, guess);
  const ink = inkOf(grey, edges, guess).filter(
    (box) => isAcross(middleX(box)) && isDown(middleY(box)),
  );
  const letters = ink.filter((box) => Math.min(widthOf(box), heightOf(box)) > guess / 2);
  const sheet = {
    size: medianOf(letters.map(heightOf), guess),
    across: new Rules(edges.across, 0),
    down: new Rules(edges.down, 1),
  };

  const phrases = phrasesOf(ink, words, sheet);
  const columns = columnsOf(phrases, sheet, grey.width);
  const lines = linesOfEntries(phrases, columns, sheet);
  const { blocks, gaps } = blocksOf(lines, columns.areRuled, sheet.size);
  const rows = rowsOf(
    blocks.map(({ box }) => box),
    gaps,
    sheet,
    grey,
  );

  const grid = new Grid(
    [left, ...columns.dividers.filter(isAcross), right],
    [top, ...rows.filter(isDown), bottom],
  );
  placeBlocks(grid, blocks, columns.areRuled, sheet);
  return grid;
}

/** Every gap between two cells gets a divider, even one that must cut a cell which spans rows. */
function rowsOf(
  blocks: readonly Box[],
  gaps: readonly Interval[],
  { size, across }: Sheet,
  { width, height }: Raster,
): number[] {
  const long = across.boxes.filter((rule) => widthOf(rule) > width / 2);
  return dividersOf({
    length: height,
    narrowest: 0.7 * size,
    gaps,
    solids: blocks.map(([, top, , bottom]) => [top + 1, bottom - 1]),
    drawn: drawnDividers(long, 1, blocks),
    worthOf: (parted, cut) => parted / (1 + cut / 8),
  });
}
