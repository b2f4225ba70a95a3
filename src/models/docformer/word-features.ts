// What an uncased vocabulary and a grid of 1,000 lose of a word: its case, its size beside the
// page's other words, and its gaps. Lengths are in heights of the page's typical word.
import { heightOf, medianOf, middleX, middleY, widthOf } from '../../documents/layout/measures.js';
import type { Word } from '../../documents/page.js';
import type { Box } from '../../geometry/box.js';

const SPELLINGS = [
  /^\P{Ll}*\p{Lu}\P{Ll}*\p{Lu}\P{Ll}*$/u,
  /^\P{L}*\p{Lu}/u,
  /\p{Ll}/u,
  /\p{N}/u,
  /:$/,
  /\d[.,]\d\d\D*$/,
];
const NEIGHBOUR_FEATURES = 5;
export const WORD_FEATURES = SPELLINGS.length + 2 + 2 * NEIGHBOUR_FEATURES;
export const WORD_PLACES = 7;

const squash = (length: number): number => (Math.sign(length) * Math.log1p(Math.abs(length))) / 2;

export function typicalHeight(words: readonly Word[]): number {
  return Math.max(medianOf(words.map(({ box }) => heightOf(box))), 1e-3);
}

/** How `second` follows `first`, if both are there. */
function step(first: Box | undefined, second: Box | undefined, unit: number): number[] {
  if (!first || !second) return Array<number>(NEIGHBOUR_FEATURES).fill(0);
  const [across, down] = [(second[0] - first[2]) / unit, (middleY(second) - middleY(first)) / unit];
  const isSameLine = Math.abs(down) < 0.6 && across > -1;
  return [
    Number(isSameLine),
    Number(isSameLine && across < 1.2),
    squash(across),
    squash(2 * down),
    Number(!isSameLine && down > 0 && down < 2),
  ];
}

/** One list of `WORD_FEATURES` for each word. */
export function featuresOf(words: readonly Word[]): number[][] {
  const unit = typicalHeight(words);
  const logOf = (length: number): number =>
    Math.min(Math.max(Math.log(length / unit + 0.01), -2), 2);
  return words.map(({ text, box }, index) => [
    ...SPELLINGS.map((spelling) => Number(spelling.test(text))),
    logOf(heightOf(box)),
    logOf((2 * widthOf(box)) / Math.max(text.length, 1)),
    ...step(words[index - 1]?.box, box, unit),
    ...step(box, words[index + 1]?.box, unit),
  ]);
}

/** `from` of one word less `to` of another gives their gaps, alignments, sizes and distance in the order. */
export function placesOf(
  [x1, y1, x2, y2]: Box,
  index: number,
  unit: number,
): Record<'from' | 'to', number[]> {
  const box: Box = [x1 / unit, y1 / unit, x2 / unit, y2 / unit];
  const shared = [box[0], middleX(box), 2 * middleY(box), 2 * heightOf(box), index];
  return { from: [box[0], box[1], ...shared], to: [box[2], box[3], ...shared] };
}
