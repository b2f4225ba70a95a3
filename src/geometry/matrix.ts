import type { Box, Turns } from './box.js';

/** An affine map in PDF's order: x' = a x + c y + e, y' = b x + d y + f. */
export type Matrix = readonly [a: number, b: number, c: number, d: number, e: number, f: number];

/** The map that applies `first`, then `second`. */
export function compose(first: Matrix, second: Matrix): Matrix {
  const [a, b, c, d, e, f] = second;
  return [
    first[0] * a + first[1] * c,
    first[0] * b + first[1] * d,
    first[2] * a + first[3] * c,
    first[2] * b + first[3] * d,
    first[4] * a + first[5] * c + e,
    first[4] * b + first[5] * d + f,
  ];
}

/** The smallest box around the image of a box. */
export function transformBox(box: Box, matrix: Matrix): Box {
  const ax1 = matrix[0] * box[0];
  const ax2 = matrix[0] * box[2];
  const bx1 = matrix[1] * box[0];
  const bx2 = matrix[1] * box[2];
  const cy1 = matrix[2] * box[1];
  const cy2 = matrix[2] * box[3];
  const dy1 = matrix[3] * box[1];
  const dy2 = matrix[3] * box[3];
  return [
    Math.min(ax1, ax2) + Math.min(cy1, cy2) + matrix[4],
    Math.min(bx1, bx2) + Math.min(dy1, dy2) + matrix[5],
    Math.max(ax1, ax2) + Math.max(cy1, cy2) + matrix[4],
    Math.max(bx1, bx2) + Math.max(dy1, dy2) + matrix[5],
  ];
}

/** From a space whose y points up to the top-left frame that shows `visible` of it, turned. */
export function viewMatrix([left, bottom, right, top]: Box, turns: Turns): Matrix {
  switch (turns) {
    case 0:
      return [1, 0, 0, -1, -left, top];
    case 1:
      return [0, 1, 1, 0, -bottom, -left];
    case 2:
      return [-1, 0, 0, 1, right, -bottom];
    case 3:
      return [0, -1, -1, 0, top, right];
  }
}
