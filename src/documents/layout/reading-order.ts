import type { Box, Size } from '../../geometry/box.js';
import { clustersOf } from './clusters.js';
import { guttersOf, type Mass, splitAtGaps, stacksOf } from './columns.js';
import { linesOf } from './lines.js';
import { splitMargins } from './margins.js';
import { boundsOf, gapX, gapY, grow, heightOf, type Placed, widthOf } from './measures.js';
import { areSideBySide, scaleOf, type Spacing } from './spacing.js';

export interface Readable extends Placed {
  /** A single word, which is read along its line. Anything else is read as a whole. */
  isWord: boolean;
}

/** One region, or lines of words that follow each other in one column. */
export type Passage<T> = T[][];

type Piece<T> = Mass & Placed & { item: T };

/** These two bound the work on pages that are all table, or all overlaps. */
const LOOKAHEAD_BANDS = 40;
const DEEPEST = 24;

/** A recursive XY cut that prefers columns: it cuts across only where a gutter is interrupted. */
export function readingOrder<T extends Readable>(
  items: readonly T[],
  page: Size,
  spacing: Spacing,
): Passage<T>[] {
  const prose = wordsInLongRuns(items, spacing);
  const pieces = items.map((item) => ({
    item,
    box: item.box,
    core: coreOf(item, page, spacing),
    hasRegion: !item.isWord,
    proseWords: Number(prose.has(item)),
    looseWords: Number(item.isWord && !prose.has(item)),
  }));
  return splitMargins(pieces, page, spacing)
    .flatMap((part) => read(part, spacing, 0))
    .map((passage) => passage.map((line) => line.map(({ item }) => item)));
}

function wordsInLongRuns(items: readonly Readable[], spacing: Spacing): Set<Readable> {
  const words = items.filter(({ isWord }) => isWord);
  const reachOf = (box: Box): Box => grow(box, spacing.widestSpace, 0);
  const runs = clustersOf(words, words, reachOf, (a, b) => areSideBySide(a, b, spacing));
  return new Set(runs.filter((run) => widthOf(boundsOf(run)) >= 6 * spacing.wordHeight).flat());
}

function coreOf({ box, isWord }: Readable, page: Size, spacing: Spacing): Box {
  const [width, height] = [widthOf(box), heightOf(box)];
  if (isWord) {
    const space = scaleOf(Math.min(height, 2 * width), spacing) * spacing.widestSpace;
    return grow(box, space / 2, -height / 5);
  }
  const slack = 0.01 * Math.min(page.width, page.height);
  return grow(box, -Math.min(slack, width / 8), -Math.min(slack, height / 4));
}

function read<T>(pieces: Piece<T>[], spacing: Spacing, depth: number): Passage<Piece<T>>[] {
  if (pieces.length === 0) return [];
  if (pieces.length === 1 || depth > DEEPEST) return [linesOf(pieces)];
  const deeper = (part: Piece<T>[]): Passage<Piece<T>>[] => read(part, spacing, depth + 1);

  const gutters = guttersOf(stacksOf(pieces), spacing);
  if (gutters.length > 0) {
    const columns = [...gutters, Infinity].map((right, at) =>
      pieces.filter(({ core }) => core[0] < right && (at === 0 || core[0] >= gutters[at - 1])),
    );
    return columns.flatMap(deeper);
  }
  const sections = sectionsOf(splitAtGaps(pieces, 'y'), spacing);
  if (sections.length > 1) return sections.flatMap(deeper);
  if (!pieces.some(({ hasRegion }) => hasRegion)) return [linesOf(pieces)];
  const stacks = splitAtGaps(pieces, 'x');
  return stacks.length > 1 ? stacks.flatMap(deeper) : readAroundWidest(pieces, deeper);
}

/** Joins bands that share a gutter, and bands of words that are plain lines. */
function sectionsOf<T>(bands: Piece<T>[][], spacing: Spacing): Piece<T>[][] {
  const stacks = bands.map(stacksOf);
  const sections: Piece<T>[][] = [];
  let wasPlain = false;
  for (let start = 0; start < bands.length;) {
    const end = endOfColumns(bands, stacks, start, spacing);
    const section = bands.slice(start, end ?? start + 1).flat();
    const isPlain = end === undefined && !section.some(({ hasRegion }) => hasRegion);
    if (isPlain && wasPlain) sections[sections.length - 1].push(...section);
    else sections.push(section);
    wasPlain = isPlain;
    start = end ?? start + 1;
  }
  return sections;
}

/** The band after the last of those that form columns from `start` on, if any do. */
function endOfColumns(
  bands: Placed[][],
  stacksByBand: Mass[][],
  start: number,
  spacing: Spacing,
): number | undefined {
  let end: number | undefined;
  let stacks: Mass[] = [];
  for (let at = start; at < bands.length && at < (end ?? start) + LOOKAHEAD_BANDS; at++) {
    stacks = stacksOf([...stacks, ...stacksByBand[at]]);
    if (stacks.length === 1 && at > start) break;
    if (guttersOf(stacks, spacing).length > 0) end = at + 1;
  }
  if (end === undefined || end === bands.length || end - start < 2) return end;
  // A short heading below the columns leaves their gutter open, but is nearer to what it heads.
  const [above, last, below] = bands.slice(end - 2, end + 1).map(boundsOf);
  const isShort = stacksByBand[end - 1].length === 1 && heightOf(last) < 3 * spacing.wordHeight;
  return isShort && gapY(last, below) < gapY(above, last) ? end - 1 : end;
}

/** No cut parts nested or entangled boxes. The others are read without the widest region. */
function readAroundWidest<T>(
  pieces: Piece<T>[],
  readRest: (rest: Piece<T>[]) => Passage<Piece<T>>[],
): Passage<Piece<T>>[] {
  const regions = pieces.filter(({ hasRegion }) => hasRegion);
  const widest = regions.reduce((a, b) => (widthOf(b.box) > widthOf(a.box) ? b : a));
  const passages = readRest(pieces.filter((piece) => piece !== widest));
  const follows = (line: Piece<T>[]): boolean => {
    const box = boundsOf(line);
    return gapX(box, widest.box) < 0 && box[1] >= widest.box[1] - heightOf(box) / 4;
  };
  const next = passages.findIndex((passage) => passage.some(follows));
  if (next < 0) return [...passages, [[widest]]];
  // Without the region between them, the lines above it and below it were read as one passage.
  const lines = passages[next];
  const cut = lines.findIndex(follows);
  const parts = [lines.slice(0, cut), [[widest]], lines.slice(cut)];
  passages.splice(next, 1, ...parts.filter((part) => part.length > 0));
  return passages;
}
