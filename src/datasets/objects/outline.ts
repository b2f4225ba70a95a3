import { boxAround } from '../../documents/word-files/listing.js';
import type { Box } from '../../geometry/box.js';
import type { Polygon } from '../../geometry/polygon.js';
import type { LabelledObject } from './labels.js';

/** `[x, y, x, y, ...]` as points. A last x without its y gets one that is not a number. */
export function pointsOf(numbers: readonly number[]): Polygon {
  return Array.from({ length: Math.ceil(numbers.length / 2) }, (_, index) => [
    numbers[2 * index],
    numbers[2 * index + 1] ?? NaN,
  ]);
}

/** An object that is given by its outline alone. */
export function outlined(label: string, polygons: Polygon[]): LabelledObject {
  const numbers = polygons.flat(2);
  return { label, box: numbers.length > 0 ? boxAround(numbers) : [0, 0, 0, 0], polygons };
}

export function boxOfExtent([x, y, width, height]: readonly number[]): Box {
  return [x, y, x + width, y + height];
}

/** Unlike `Number`, it takes no empty text for zero. */
export function numberOf(text: string): number {
  return text.trim() === '' ? NaN : Number(text);
}
