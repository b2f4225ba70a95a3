// A result gives a region's text and a page's words. This finds where each line of that text lies.
import { linesOf } from '../../documents/layout/lines.js';
import {
  boundsOf,
  heightOf,
  medianOf,
  middleX,
  middleY,
  widthOf,
} from '../../documents/layout/measures.js';
import { directionOf, readingFrameOf } from '../../documents/layout/reading-frame.js';
import type { Word } from '../../documents/page.js';
import { BoxIndex } from '../../geometry/box-index.js';
import { areaOf, type Box, overlapOf, type Size, type Turns } from '../../geometry/box.js';
import { arrangeRegions, type Region } from '../regions.js';
import type { AnalyzedPage } from '../result.js';

/** Lengths are in the reading frame: upright, and mirrored for right-to-left scripts. */
export interface Line {
  text: string;
  box: Box;
  /** The height of its usual word. */
  size: number;
  /** Its words are all exactly as high, as those of one font in a text layer are. */
  isOneFont: boolean;
  firstWordWidth: number;
  /** The blank space before it, and after it, in its passage. */
  indent: number;
  room: number;
  /** Its passage is set line by line, as an address is. */
  isUnwrapped: boolean;
}

type BareLine = Omit<Line, 'indent' | 'room' | 'isUnwrapped'>;

export type Role = 'text' | 'title' | 'list' | 'table' | 'figure';

export interface Passage {
  region: Region;
  role: Role;
  box: Box;
  lines: Line[];
}

export interface Sheet extends Size {
  page: AnalyzedPage;
  turns: Turns;
  /** The size of the running text, or 0 if there is none. */
  bodySize: number;
  passages: Passage[];
}

/** In line sizes. Narrower text is an address or a label, whose lines end where they were meant to. */
export const NARROWEST_COLUMN = 13;

/** Measuring the skew from all of a page's words would take half of the time. */
const WORDS_FOR_SKEW = 200;

/** Other detectors' names too, such as DocLayNet's. */
const ROLES: [RegExp, Role][] = [
  [/^(title|heading|section.?header)$/i, 'title'],
  [/^list(.?item)?$/i, 'list'],
  [/^table$/i, 'table'],
  [/^(figure|picture|image|chart)$/i, 'figure'],
];

export const roleOf = ({ label }: Region): Role =>
  ROLES.find(([names]) => names.test(label))?.[1] ?? 'text';

export const sizeOf = (lines: readonly Line[]): number => medianOf(lines.map(({ size }) => size));

export function sheetOf(page: AnalyzedPage): Sheet {
  const { words = [] } = page;
  const turns = turnsOf(words);
  const hasLayout = page.regions?.every(({ label }) => label !== 'word');
  const regions = (hasLayout && page.regions) || arrangeRegions([], words, page, turns);
  const [wordBoxes, regionBoxes] = [words, regions].map((all) => all.map(({ box }) => box));
  const sample = { words, wordBoxes: wordBoxes.slice(0, WORDS_FOR_SKEW), regionBoxes };
  const { width, height, place } = readingFrameOf(sample, page, turns);
  const index = new BoxIndex(wordBoxes);
  const passages = regions.map((region) => {
    const inside = index
      .touching(region.box)
      .map((at) => words[at])
      .filter(({ box }) => overlapOf(box, region.box) >= 0.3 * areaOf(box))
      .map(({ text, box }) => ({ text, box: place(box) }));
    const box = place(region.box);
    return { region, role: roleOf(region), box, lines: placeLines(region.text, box, inside) };
  });
  // A page of tables may have no other text than its small print.
  const sizes = [
    usualSize(passages, ['text', 'list']),
    usualSize(passages, ['text', 'list', 'table']),
  ];
  return { page, turns, width, height, passages, bodySize: Math.max(...sizes) };
}

/** Each word votes by the side on which the next one lies. */
function turnsOf(words: readonly Word[]): Turns {
  const votes = [0, 0, 0, 0];
  words.slice(1).forEach((next, at) => {
    const { text, box } = words[at];
    const direction = text.length < 4 ? 0 : directionOf(text);
    const [across, down] = [middleX, middleY].map((of) => direction * (of(next.box) - of(box)));
    if (direction === 0) return;
    if (widthOf(box) >= heightOf(box)) {
      if (Math.abs(down) < heightOf(box) / 2) votes[across > 0 ? 0 : 2]++;
    } else if (Math.abs(across) < widthOf(box) / 2) votes[down > 0 ? 3 : 1]++;
  });
  return votes.indexOf(Math.max(...votes)) as Turns;
}

/** The text decides what is said. A line whose words are not found gets its share of the box. */
function placeLines(text: string | undefined, box: Box, words: readonly Word[]): Line[] {
  const texts = (text ?? '').split('\n').filter((line) => line.trim() !== '');
  const rows = linesOf(words);
  let next = 0;
  const lines = texts.map((line, at) => {
    const tokens = new Set(line.split(' '));
    const ownOf = (row: Word[]): Word[] => row.filter((word) => tokens.has(word.text));
    // Where regions overlap, a few rows belong to the neighbour.
    const ahead = rows.slice(next, next + 4).map(ownOf);
    const found = ahead.findIndex((own) => own.length > 0.7 * tokens.size);
    next += found + 1;
    const [top, bottom] = [at, at + 1].map((row) => box[1] + (row * heightOf(box)) / texts.length);
    return lineOf(line.trim(), ahead[found] ?? [{ text: '', box: [box[0], top, box[2], bottom] }]);
  });
  const [left, , right] = boundsOf(lines);
  const isUnwrapped = areUnwrapped(lines);
  return lines.map((line) => ({
    ...line,
    isUnwrapped,
    indent: line.box[0] - left,
    room: Math.max(right, left + NARROWEST_COLUMN * line.size) - line.box[2],
  }));
}

/** Short lines of uneven length, none of which starts or ends in the middle of a sentence. */
function areUnwrapped(lines: readonly BareLine[]): boolean {
  const widths = lines.map(({ box }) => widthOf(box));
  const widest = widthOf(boundsOf(lines));
  const starts = lines
    .map(({ text }) => text.split(' ')[0])
    .filter((word) => !/@|www|:/.test(word));
  return (
    widths.slice(0, -1).some((width) => width < 0.8 * widest) &&
    lines.every(({ text }) => text.split(' ').length <= 8) &&
    !lines.slice(0, -1).some(({ text }) => /(,| \p{Ll}+)$/u.test(text)) &&
    !starts.some((word) => /^[\p{Ll}\p{Lo}]/u.test(word))
  );
}

function lineOf(text: string, words: readonly Word[]): BareLine {
  const box = boundsOf(words);
  const heights = words.map((word) => heightOf(word.box));
  const isSideways = text.length >= 4 && heightOf(box) > 1.8 * widthOf(box);
  const size = isSideways ? widthOf(box) : medianOf(heights);
  const isOneFont = heights.every((height) => Math.abs(height - size) < 0.003 * size);
  return { text, box, size, isOneFont, firstWordWidth: widthOf(words[0].box) };
}

/** Above the middle, since footnotes may fill half a page. */
function usualSize(passages: readonly Passage[], roles: readonly Role[]): number {
  const lines = passages
    .filter(({ role }) => roles.includes(role))
    .flatMap((passage) => passage.lines)
    .sort((a, b) => a.size - b.size);
  let left = 0.75 * lines.reduce((sum, { text }) => sum + text.length, 0);
  return lines.find(({ text }) => (left -= text.length) <= 0)?.size ?? 0;
}
