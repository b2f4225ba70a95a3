// Weighs a table's ink against its words. OCR misses writing, and ink has dirt and broken rules in it.
import { BoxIndex } from '../../geometry/box-index.js';
import { type Box, unionOf } from '../../geometry/box.js';
import { clustersOf } from '../layout/clusters.js';
import { boundsOf, grow, heightOf, middleY, widthOf } from '../layout/measures.js';
import { isSideways } from '../layout/sideways.js';
import type { Word } from '../page.js';
import type { Sheet } from './rules.js';

/** Where words lie on this share of the ink, the rest must look like writing to count as such. */
const WELL_READ = 0.65;

export interface Marks {
  writing: Box[];
  /** Rows of dots. */
  leaders: Box[];
}

const lengthOf = (boxes: readonly Box[]): number =>
  boxes.reduce((sum, box) => sum + widthOf(box), 0);

/** A dash, a dot or a speck. */
export function isLow(box: Box, size: number): boolean {
  return heightOf(box) <= (widthOf(box) <= size / 2 ? 0.5 : 0.4) * size;
}

export function marksOf(ink: readonly Box[], words: readonly Word[], sheet: Sheet): Marks {
  const { size } = sheet;
  const letters = ink.filter((box) => !isLow(box, size) && widthOf(box) >= 1);
  const index = new BoxIndex(letters);
  const low = ink.filter((box) => isLow(box, size)).map((box) => ({ box }));
  const dots = new BoxIndex(low.map(({ box }) => box));
  const read = words.flatMap((word) => {
    const patches = index
      .touching(grow(word.box, -1, -heightOf(word.box) / 4))
      .map((at) => letters[at]);
    // OCR makes letters of a row of dots.
    const isOnDots = patches.length === 0 && dots.touching(word.box).length > 0;
    return isOnDots ? [] : markOf(word, patches, sheet);
  });
  const writing = [...read, ...trustedInk(letters, read, size)];

  const rows = clustersOf(
    low,
    low,
    (box) => grow(box, 1.4 * size, 0),
    () => true,
  );
  const isDash = (box: Box): boolean =>
    widthOf(box) >= Math.max(2 * heightOf(box), 0.35 * size) &&
    widthOf(box) <= 1.5 * size &&
    index.touching(grow(box, -1, 0.4 * size)).length === 0;
  const dashes = rows
    .filter((row) => row.length <= 2)
    .map(boundsOf)
    .filter(isDash);
  return {
    writing: [...writing, ...dashes],
    leaders: rows.map(boundsOf).filter((box) => widthOf(box) > 2 * size),
  };
}

/** The letters of a word as one box, without its margins. */
function markOf({ text, box }: Word, patches: readonly Box[], { size, down }: Sheet): Box[] {
  // Its letters would otherwise be lines.
  if (isSideways({ text, box })) return [box];
  const [left, top, right, bottom] = box;
  if (patches.length === 0) {
    const isFaint = /[\p{L}\p{N}]/u.test(text);
    return isFaint ? [[left, middleY(box) - size / 2, right, middleY(box) + size / 2]] : [];
  }
  const [x1, y1, x2, y2] = unionOf(patches);
  const mark: Box = [
    Math.max(x1, left),
    Math.max(y1, top),
    Math.min(x2, right),
    Math.min(y2, bottom),
  ];
  // At times OCR reads two cells, or two lines, as one word.
  const isParted =
    lengthOf(patches) + size <= 0.9 * widthOf(mark) ||
    down.cut(grow(mark, -Math.min(size, widthOf(mark)) / 2, 0));
  return heightOf(mark) < 1.8 * size && !isParted ? [mark] : [];
}

function trustedInk(letters: readonly Box[], read: readonly Box[], size: number): readonly Box[] {
  const index = new BoxIndex(read);
  const isRead = (box: Box): boolean => index.touching(box).length > 0;
  if (lengthOf(letters.filter(isRead)) < WELL_READ * lengthOf(letters)) return letters;

  const isOnLine = (box: Box): boolean =>
    index.touching([0, middleY(box), Infinity, middleY(box)]).length > 0;
  return letters.filter((box) => {
    const hasShape =
      heightOf(box) >= 0.6 * size && heightOf(box) <= 1.5 * size && widthOf(box) >= 0.25 * size;
    return hasShape && (widthOf(box) > 2 * size || isRead(box) || isOnLine(box));
  });
}
