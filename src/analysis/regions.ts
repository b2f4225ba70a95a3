import type { Word } from '../documents/page.js';
import { BoxIndex } from '../geometry/box-index.js';
import { type Box, type Size, turnBox, type Turns, unionOf } from '../geometry/box.js';
import type { Polygon } from '../geometry/polygon.js';
import { blocksOf } from '../documents/layout/blocks.js';
import { textOf } from '../documents/layout/line-text.js';
import { linesOf } from '../documents/layout/lines.js';
import {
  compareBoxes,
  heightOf,
  medianOf,
  type PlacedWord,
  widthOf,
} from '../documents/layout/measures.js';
import { type ReadingFrame, readingFrameOf } from '../documents/layout/reading-frame.js';
import { type Passage, type Readable, readingOrder } from '../documents/layout/reading-order.js';
import { joinSidewaysWords } from '../documents/layout/sideways.js';
import { spacingOf } from '../documents/layout/spacing.js';
import { adoptStrays, dealWords, type Owner } from '../documents/layout/word-owners.js';
import type { Cell } from '../documents/tables/cell.js';

export type { Cell };

export interface Region {
  label: string;
  score: number;
  box: Box;
  polygons?: Polygon[];
  text?: string;
  /** Of a table, row by row, if words were asked for. */
  cells?: Cell[];
}

/** What a region's text was made from. */
interface Contents {
  words: PlacedWord[];
  isMirrored: boolean;
}

type Detected = Owner & Readable & { region: Region };
type Stray = PlacedWord & Readable;

const PROSE_LABELS = new Set(['text', 'title', 'list']);
/** No page has this many paragraphs, so its small regions are words, whatever their label. */
const CROWDED = 200;
/** Kept beside the regions, which go into results as they are. */
const contents = new WeakMap<Region, Contents>();

/**
 * Puts regions in reading order. Given `words`, each region gets its text, and the words outside
 * them all form regions labelled `text`, with a score of 0. Boxes are in the page's shown frame,
 * which `turns` make upright.
 */
export function arrangeRegions(
  regions: readonly Region[],
  words: readonly Word[] | undefined,
  page: Size,
  turns: Turns,
): Region[] {
  const wordRegions = wordRegionsOf(regions, page, turns);
  const wordBoxes = (words?.length ? words : [...wordRegions]).map(({ box }) => box);
  const regionBoxes = regions.map(({ box }) => box);
  const frame = readingFrameOf({ words: words ?? [], wordBoxes, regionBoxes }, page, turns);
  const spacing = spacingOf(wordBoxes.map(frame.place), page);

  const detected = placeRegions(regions, wordRegions, frame);
  const uncovered = dealWords(placeWords(words ?? [], frame), detected);
  const strays = adoptStrays(joinSidewaysWords(uncovered), detected, spacing);
  const items = [...detected, ...strays.map((word) => ({ ...word, isWord: true }))];

  const obstacles = new BoxIndex(detected.map(({ box }) => box));
  return readingOrder<Detected | Stray>(items, frame, spacing)
    .flatMap(separateRegions)
    .flatMap((part) => {
      if (!Array.isArray(part)) return words ? withText(part, frame) : withoutText(part.region);
      return blocksOf(part, obstacles, spacing).map((lines) => regionOfStrays(lines, frame));
    });
}

function wordRegionsOf(regions: readonly Region[], page: Size, turns: Turns): Set<Region> {
  const upright = regions.map(({ box }) => turnBox(box, page, turns));
  const usual = medianOf(upright.map(heightOf));
  const isSmall = (box: Box): boolean => heightOf(box) <= 3 * usual && widthOf(box) <= 20 * usual;
  const isCrowded = regions.length >= CROWDED;
  return new Set(
    regions.filter(({ label }, at) => label === 'word' || (isCrowded && isSmall(upright[at]))),
  );
}

/** Sorted, as words are, so that no tie is decided by the order they came in. */
function placeRegions(
  regions: readonly Region[],
  wordRegions: ReadonlySet<Region>,
  frame: ReadingFrame,
): Detected[] {
  const placed = regions.map((region) => ({
    region,
    box: frame.place(region.box),
    isWord: wordRegions.has(region),
    isProse: PROSE_LABELS.has(region.label) && !wordRegions.has(region),
    words: [],
    adopted: [],
  }));
  const byRank = (a: Region, b: Region): number =>
    b.score - a.score || compareText(a.label, b.label);
  return placed.sort((a, b) => compareBoxes(a.box, b.box) || byRank(a.region, b.region));
}

function placeWords(words: readonly Word[], frame: ReadingFrame): PlacedWord[] {
  return words
    .map(({ text, box }, given) => ({ text, box: frame.place(box), shown: box, given }))
    .sort((a, b) => compareBoxes(a.box, b.box) || compareText(a.text, b.text));
}

function compareText(a: string, b: string): number {
  return Number(a > b) - Number(a < b);
}

/** A passage's regions, and the lines of stray words between them. */
function separateRegions(passage: Passage<Detected | Stray>): (Detected | Stray[][])[] {
  const parts: (Detected | Stray[][])[] = [];
  for (const line of passage) {
    line.forEach((item, at) => {
      const open = parts.at(-1);
      if ('region' in item) parts.push(item);
      else if (!Array.isArray(open)) parts.push([[item]]);
      else if (at === 0) open.push([item]);
      else open[open.length - 1].push(item);
    });
  }
  return parts;
}

function withText({ region, words, adopted }: Detected, { isMirrored }: ReadingFrame): Region {
  const box = unionOf([region.box, ...adopted.map(({ shown }) => shown)]);
  const arranged = { ...region, box, text: textOfWords(words, isMirrored) };
  contents.set(arranged, { words, isMirrored });
  return arranged;
}

/** Of a detected region as `arrangeRegions` gave it, with words: not of a copy. */
export function contentsOf(region: Region): Contents {
  const found = contents.get(region);
  if (!found) throw new TypeError('the region was not arranged with words');
  return found;
}

export function textOfWords(words: readonly PlacedWord[], isMirrored: boolean): string {
  return textOf(linesOf(joinSidewaysWords(words)), isMirrored);
}

function withoutText(region: Region): Region {
  const copy = { ...region };
  delete copy.text;
  return copy;
}

function regionOfStrays(lines: Stray[][], frame: ReadingFrame): Region {
  const box = unionOf(lines.flat().map(({ shown }) => shown));
  return { label: 'text', score: 0, box, text: textOf(lines, frame.isMirrored) };
}
