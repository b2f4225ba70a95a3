// A table's cells, from the picture of its page and its words.
import { type Box, unionOf } from '../../geometry/box.js';
import { transformBox } from '../../geometry/matrix.js';
import { grow, heightOf, middleX, middleY, widthOf } from '../layout/measures.js';
import type { Raster, Word } from '../page.js';
import type { GridCell } from './grid.js';
import { levelPicture } from './level.js';
import { gridOf } from './structure.js';

/** Every box is in the pixels of the upright page. */
export interface Table {
  box: Box;
  words: readonly Word[];
  /** About how high its letters are. */
  textHeight: number;
  /** Its first column is on the right. */
  isMirrored: boolean;
}

export interface FoundCell extends GridCell {
  box: Box;
  /** Positions among the table's words. */
  words: number[];
}

/** Row by row. The cells tile the table, and each word is in one of them. */
export function findCells(page: Raster, table: Table): FoundCell[] {
  const { textHeight, isMirrored } = table;
  const area = unionOf([table.box, ...table.words.map(({ box }) => box)]);
  // The margin holds the outer rules, which a table's box may just miss.
  const { grey, fromPage, toPage } = levelPicture(
    page,
    grow(area, textHeight / 2, textHeight / 2),
    isMirrored,
  );
  const [x, y] = [middleX(area), middleY(area)];
  const bounds = grow(transformBox([x, y, x, y], fromPage), widthOf(area) / 2, heightOf(area) / 2);
  const words = table.words.map(({ text, box }) => ({ text, box: transformBox(box, fromPage) }));
  const grid = gridOf(grey, bounds, words, textHeight);

  const members = new Map(grid.cells().map((cell): [GridCell, number[]] => [cell, []]));
  words.forEach(({ box }, at) => members.get(grid.cellAt(box))?.push(at));
  return [...members].map(([cell, own]) => {
    const { row, column, rowSpan, columnSpan } = cell;
    const box = transformBox(grid.boxOf(cell), toPage);
    const ink = cell.ink && transformBox(cell.ink, toPage);
    return { row, column, rowSpan, columnSpan, box, ink, words: own };
  });
}
