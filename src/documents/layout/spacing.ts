import { BoxIndex } from '../../geometry/box-index.js';
import type { Box, Size } from '../../geometry/box.js';
import { gapX, gapY, heightOf, medianOf, middleY, widthOf } from './measures.js';

/** How a page's usual text is set. Boxes from OCR are tighter than a PDF's, so this is measured. */
export interface Spacing {
  wordHeight: number;
  wordWidth: number;
  /** The widest gap that is still a space between words. */
  widestSpace: number;
  /** From the middle of one line to the middle of the next. */
  pitch: number;
}

export function spacingOf(words: readonly Box[], page: Size): Spacing {
  const fallbackHeight = Math.max(page.width, page.height) / 80;
  const wordHeight = medianOf(words.map(heightOf)) || fallbackHeight;
  const index = new BoxIndex(words);
  const nearest = (area: Box, distanceTo: (other: Box) => number): number[] => {
    const distances = index.touching(area).map((at) => distanceTo(words[at]));
    return distances.length === 0 ? [] : [distances.reduce((a, b) => Math.min(a, b))];
  };
  const spaces = words.flatMap((box) => {
    const [x, y] = [box[2] + 0.01 * wordHeight, middleY(box)];
    return nearest([x, y, x + 1.5 * wordHeight, y], (other) => gapX(box, other));
  });
  const pitches = words.flatMap((box) => {
    const y = box[3] + 0.4 * wordHeight;
    return nearest([box[0], y, box[2], y + 1.5 * wordHeight], (at) => middleY(at) - middleY(box));
  });
  return {
    wordHeight,
    wordWidth: medianOf(words.map(widthOf)),
    widestSpace: Math.max(0.6 * wordHeight, 1.6 * Math.min(medianOf(spaces), wordHeight)),
    pitch: Math.max(wordHeight, medianOf(pitches, 1.2 * wordHeight)),
  };
}

/** How much wider than usual the spaces and lines of type this high may be set. */
export function scaleOf(height: number, { wordHeight }: Spacing): number {
  return Math.min(4, Math.max(1, height / (1.3 * wordHeight)));
}

/** Whether two words are on one line, with no more than a space between them. */
export function areSideBySide(a: Box, b: Box, spacing: Spacing): boolean {
  const height = Math.min(heightOf(a), heightOf(b));
  return -gapY(a, b) >= height / 2 && gapX(a, b) <= scaleOf(height, spacing) * spacing.widestSpace;
}

/** Whether two lines, or two words, follow each other down a paragraph. */
export function areStacked(a: Box, b: Box, spacing: Spacing): boolean {
  const [least, most] = [heightOf(a), heightOf(b)].map((height) => scaleOf(height, spacing)).sort();
  const distance = Math.abs(middleY(a) - middleY(b));
  return gapX(a, b) < 0 && most < 1.3 * least && distance <= 1.35 * most * spacing.pitch;
}
