import type { Box, Size } from '../../geometry/box.js';

/** Boxes are whole numbers from 0 to this, along both sides of any page. */
export const GRID = 1000;
/** Distances below this, about half a line of text, are spaced evenly and not by their logarithm. */
const NEAR = 6;

export function toGrid(box: Box, { width, height }: Size): Box {
  const [x1, y1, x2, y2] = box.map((value, i) => {
    const share = value / (i % 2 === 0 ? width : height);
    return Math.min(Math.max(Math.trunc(GRID * share) || 0, 0), GRID);
  });
  return [Math.min(x1, x2), Math.min(y1, y2), Math.max(x1, x2), Math.max(y1, y2)];
}

export function centreOf(low: number, high: number): number {
  return Math.floor((low + high) / 2);
}

/** A signed distance on the grid as a whole number from `-steps` to `steps`, finest near 0. */
export function logBucket(distance: number, steps: number): number {
  const share = Math.log1p(Math.abs(distance) / NEAR) / Math.log1p(GRID / NEAR);
  return Math.sign(distance) * Math.round(steps * share);
}
