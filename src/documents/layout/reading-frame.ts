import type { Word } from '../page.js';
import { isRightToLeft } from '../pdf/bidi.js';
import { type Box, type Size, turnBox, type Turns, turnSize } from '../../geometry/box.js';
import { slopeOf, straighten } from './skew.js';

/** The page upright and level, and mirrored if need be, so that reading starts at the top left. */
export interface ReadingFrame extends Size {
  isMirrored: boolean;
  /** Where a box of the shown frame lies in this one. */
  place: (shown: Box) => Box;
}

export interface PageContents {
  words: readonly Word[];
  /** The boxes of single words, whether read or only detected. */
  wordBoxes: readonly Box[];
  regionBoxes: readonly Box[];
}

export function readingFrameOf(contents: PageContents, page: Size, turns: Turns): ReadingFrame {
  const { width, height } = turnSize(page, turns);
  const isMirrored = readsLeftwards(contents.words.map(({ text }) => text));
  const upright = (shown: Box): Box => {
    // Rounded, so that the arithmetic of a turn cannot break a tie.
    const [x1, y1, x2, y2] = turnBox(shown, page, turns).map((at) => Math.round(at * 4096) / 4096);
    return isMirrored ? [width - x2, y1, width - x1, y2] : [x1, y1, x2, y2];
  };
  const slope = slopeOf(contents.wordBoxes.map(upright), contents.regionBoxes.map(upright));
  const place = (shown: Box): Box => {
    const [x1, y1, x2, y2] = straighten(upright(shown), slope);
    // About the page's centre, which keeps the margins where they are.
    const [right, down] = [(-slope * height) / 2, (slope * width) / 2];
    return [x1 + right, y1 + down, x2 + right, y2 + down];
  };
  return { width, height, isMirrored, place };
}

/** -1 for a word of a right-to-left script, 1 for any other, 0 for digits and punctuation. */
export function directionOf(text: string): -1 | 0 | 1 {
  const letter = /\p{L}/u.exec(text);
  if (!letter) return 0;
  return isRightToLeft(letter[0]) ? -1 : 1;
}

function readsLeftwards(texts: readonly string[]): boolean {
  return texts.reduce((sum, text) => sum + directionOf(text) * text.length, 0) < 0;
}
