// From the arrays that a detector's graph gives to objects on a page.
import { moveObjects } from '../../datasets/object-augmentation.js';
import type { LabelledObject } from '../../datasets/objects/labels.js';
import {
  clipBox,
  scaleBox,
  turnBox,
  turnSize,
  type Box,
  type Size,
  type Turns,
} from '../../geometry/box.js';
import { outlineOfMask } from '../../geometry/mask-outline.js';
import type { Point, Polygon } from '../../geometry/polygon.js';
import { InputError } from '../../system/errors.js';
import type { FloatArray } from '../../tensor/array.js';

/** From this score up, an object is more likely there than not. */
export const LIKELY = 0.5;

export interface Finding {
  label: string;
  score: number;
  box: Box;
  /** Its outline, from a detector that has a mask head. */
  polygons?: Polygon[];
}

export type DetectorOutputs = Record<'boxes' | 'scores' | 'classes', FloatArray> & {
  masks?: FloatArray;
};

/** In the pixels that the network saw, the best first. */
export function findingsOf(
  { boxes, scores, classes, masks }: DetectorOutputs,
  labels: readonly string[],
  leastScore = 0,
): Finding[] {
  if (!boxes.data.every(Number.isFinite))
    throw new InputError('the model gives no finite box: its weights are damaged');
  return [...scores.data.filter((score) => score >= leastScore)].map((score, index) => {
    const box = [...boxes.data.subarray(4 * index, 4 * index + 4)] as Box;
    const finding = { label: labels[classes.data[index]], score, box };
    if (!masks) return finding;
    const [, side] = masks.shape;
    const mask = masks.data.subarray(index * side * side, (index + 1) * side * side);
    return { ...finding, polygons: outlineOfMask(mask, side, box) };
  });
}

/** Objects of a frame of the size `from`, once that is turned clockwise and scaled to `to`. */
export function reframe<T extends LabelledObject>(
  objects: readonly T[],
  from: Size,
  turns: Turns,
  to: Size,
): T[] {
  const turned = turnSize(from, turns);
  return moveObjects(objects, ([x, y]): Point => {
    const [left, top] = clipBox(scaleBox(turnBox([x, y, x, y], from, turns), turned, to), to);
    return [left, top];
  });
}
