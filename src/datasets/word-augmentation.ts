import type { Word } from '../documents/page.js';
import { clipBox, type Box, type Size } from '../geometry/box.js';
import type { Random } from '../tensor/random.js';

/** The words as another scanner and another OCR might place them: shifted, stretched, and each a little off. */
export function shakeWords(words: readonly Word[], page: Size, random: Random): Word[] {
  const sides = [page.width, page.height];
  const scales = sides.map(() => random.uniform(0.88, 1.05));
  const shifts = sides.map(
    (side, axis) => side * ((1 - scales[axis]) * random.uniform() + random.uniform(-0.015, 0.015)),
  );
  const [margin, unrest] = [random.uniform(-0.12, 0.1), random.uniform(0, 0.12)];
  return words.map(({ text, box }) => {
    const unit = Math.min(box[3] - box[1], box[2] - box[0]);
    const moved = box.map((edge, at) => {
      const outwards = unit * (margin + random.uniform(-unrest, unrest));
      return (edge + (at < 2 ? -outwards : outwards)) * scales[at % 2] + shifts[at % 2];
    });
    return { text, box: clipBox(moved as Box, page) };
  });
}
