import type { Size } from '../../geometry/box.js';
import type { Word } from '../page.js';
import { readingFrameOf } from './reading-frame.js';
import { readingOrder } from './reading-order.js';
import { spacingOf } from './spacing.js';

/** The indices of an upright page's words, in reading order. */
export function orderOfWords(words: readonly Word[], page: Size): number[] {
  const wordBoxes = words.map(({ box }) => box);
  const frame = readingFrameOf({ words, wordBoxes, regionBoxes: [] }, page, 0);
  const placed = wordBoxes.map((box, index) => ({ box: frame.place(box), index, isWord: true }));
  const spacing = spacingOf(
    placed.map(({ box }) => box),
    page,
  );
  return readingOrder(placed, frame, spacing)
    .flat(2)
    .map(({ index }) => index);
}
