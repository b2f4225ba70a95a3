import { heightOf, medianOf, middleX, middleY, type Placed, widthOf } from './measures.js';

/** The visual rows of some words, from the top, each from the left of the reading frame. */
export function linesOf<T extends Placed>(words: readonly T[]): T[][] {
  const usual = medianOf(words.map(({ box }) => heightOf(box)));
  const lines: T[][] = [];
  let [middle, height] = [0, 0];
  for (const word of [...words].sort((a, b) => middleY(a.box) - middleY(b.box))) {
    // A drop capital or a tall bracket must not pull the lines beside it together.
    const isNarrow = widthOf(word.box) < heightOf(word.box);
    const own = isNarrow ? Math.min(heightOf(word.box), 1.5 * usual) : heightOf(word.box);
    if (lines.length === 0 || middleY(word.box) - middle > 0.55 * Math.max(own, height)) {
      lines.push([]);
    }
    const count = lines[lines.length - 1].push(word);
    middle += (middleY(word.box) - middle) / count;
    height += (own - height) / count;
  }
  return lines.map((line) => line.sort((a, b) => middleX(a.box) - middleX(b.box)));
}
