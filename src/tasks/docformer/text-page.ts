import { orderOfWords } from '../../documents/layout/word-order.js';
import type { Raster, Word } from '../../documents/page.js';
import { turnBox, turnSize, type Size, type Turns } from '../../geometry/box.js';

/** What DocFormer reads: an upright page, its words in order, and its picture if the model sees. */
export interface TextPage extends Size {
  words: readonly Word[];
  raster?: Raster;
}

/** A page's words, and whether their order is the user's own, which is kept. */
export interface PageWords {
  words: readonly Word[];
  isOrdered: boolean;
}

export function turnWords(words: readonly Word[], page: Size, turns: Turns): Word[] {
  return words.map(({ text, box }) => ({ text, box: turnBox(box, page, turns) }));
}

/** `order` holds, for each word of the result, its index among the given ones. */
export function textPageOf(
  { words, isOrdered }: PageWords,
  page: Size,
  turns: Turns,
): TextPage & { order: number[] } {
  const [size, upright] = [turnSize(page, turns), turnWords(words, page, turns)];
  const order = isOrdered ? [...words.keys()] : orderOfWords(upright, size);
  return { ...size, words: order.map((index) => upright[index]), order };
}
