import { heightOf, medianOf, type PlacedWord } from '../documents/layout/measures.js';
import type { Word } from '../documents/page.js';
import type { Cell } from '../documents/tables/cell.js';
import { findCells } from '../documents/tables/table.js';
import { type Box, clipBox, oppositeTurns, scaleBox, turnBox, turnSize } from '../geometry/box.js';
import { READING_SIDE, type UprightPage } from '../tasks/upright-page.js';
import { contentsOf, type Region, textOfWords } from './regions.js';
import { rounded } from './rounding.js';

/** A word's box has a margin around its letters. */
const LETTERS_IN_BOX = 0.85;
/** In pixels. Smaller letters run into each other and into the rules. */
const LEAST_TEXT_HEIGHT = 7.5;
const LONGEST_SIDE = 4 * READING_SIDE;
const FEWEST_WORDS = 5;

export interface InkedCell extends Cell {
  /** The box around its writing, whether or not that could be read. */
  ink?: Box;
}

/** Gives each table its cells. `regions` are as `arrangeRegions` gave them for these `words`. */
export async function withCells(
  regions: readonly Region[],
  words: readonly Word[],
  upright: UprightPage,
): Promise<Region[]> {
  const cells = await cellsOfTables(regions, words, upright);
  const published = ({ row, column, rowSpan, columnSpan, box, text }: InkedCell): Cell =>
    rounded({ row, column, rowSpan, columnSpan, box, text });
  return regions.map((region) => {
    const own = cells.get(region);
    return own ? { ...region, cells: own.map(published) } : region;
  });
}

/** Boxes are in the page's shown frame. */
export async function cellsOfTables(
  regions: readonly Region[],
  pageWords: readonly Word[],
  upright: UprightPage,
): Promise<Map<Region, InkedCell[]>> {
  const { page } = upright;
  const turns = await upright.turns();
  const frame = turnSize(page, turns);
  const pageSide = Math.max(page.width, page.height);
  const textHeightOf = (words: readonly PlacedWord[]): number => {
    const boxes =
      words.length >= FEWEST_WORDS
        ? words.map(({ shown }) => shown)
        : pageWords.map(({ box }) => box);
    const height = medianOf(boxes.map((box) => heightOf(turnBox(box, page, turns))));
    return LETTERS_IN_BOX * (height || pageSide / 100);
  };
  const tables = regions
    .filter(({ label }) => label === 'table')
    .map((region) => {
      const { words, isMirrored } = contentsOf(region);
      return { region, words, isMirrored, height: textHeightOf(words) };
    });
  if (tables.length === 0) return new Map();

  const needed = (pageSide * LEAST_TEXT_HEIGHT) / Math.min(...tables.map(({ height }) => height));
  const raster = await upright.render(
    needed > READING_SIDE ? Math.min(Math.round(1.25 * needed), LONGEST_SIDE) : READING_SIDE,
  );
  const toPixels = (box: Box): Box => scaleBox(turnBox(box, page, turns), frame, raster);
  const toShown = (box: Box): Box =>
    clipBox(turnBox(scaleBox(box, raster, frame), frame, oppositeTurns(turns)), page);

  return new Map(
    tables.map(({ region, words, isMirrored, height }) => {
      const found = findCells(raster, {
        box: toPixels(region.box),
        words: words.map(({ text, shown }) => ({ text, box: toPixels(shown) })),
        textHeight: Math.max(LEAST_TEXT_HEIGHT, (height * raster.height) / frame.height),
        isMirrored,
      });
      const cells = found.map(({ box, ink, words: own, ...place }) => ({
        ...place,
        box: toShown(box),
        text: textOfWords(
          own.map((at) => words[at]),
          isMirrored,
        ),
        ink: ink && toShown(ink),
      }));
      return [region, cells];
    }),
  );
}
