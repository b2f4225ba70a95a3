import { type Box, unionOf } from '../../geometry/box.js';

/** Anything with a place in the reading frame. */
export interface Placed {
  box: Box;
}

export interface PlacedWord extends Placed {
  text: string;
  /** Its box in the page's shown frame. */
  shown: Box;
  /** Its position among the words as they were given. */
  given: number;
}

export const widthOf = (box: Box): number => box[2] - box[0];
export const heightOf = (box: Box): number => box[3] - box[1];
export const middleX = (box: Box): number => (box[0] + box[2]) / 2;
export const middleY = (box: Box): number => (box[1] + box[3]) / 2;

/** The white space between two boxes; negative where they overlap in that direction. */
export const gapX = (a: Box, b: Box): number => Math.max(a[0], b[0]) - Math.min(a[2], b[2]);
export const gapY = (a: Box, b: Box): number => Math.max(a[1], b[1]) - Math.min(a[3], b[3]);

export function boundsOf(items: readonly Placed[]): Box {
  return unionOf(items.map(({ box }) => box));
}

/** Negative amounts shrink it. */
export function grow([x1, y1, x2, y2]: Box, across: number, down: number): Box {
  return [x1 - across, y1 - down, x2 + across, y2 + down];
}

export function compareBoxes(a: Box, b: Box): number {
  return a[1] - b[1] || a[0] - b[0] || a[3] - b[3] || a[2] - b[2];
}

export function medianOf(values: readonly number[], fallback = 0): number {
  return values.length === 0 ? fallback : Float64Array.from(values).sort()[values.length >> 1];
}
