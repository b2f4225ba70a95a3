// Which object each proposal is taught as, and which proposals are taught at all.
import { atLeast } from '../../tensor/ops/arithmetic.js';
import { argMax, gather, nonZero, sizeAsFloat } from '../../tensor/ops/indexing.js';
import { concat, pad } from '../../tensor/ops/layout.js';
import { max } from '../../tensor/ops/reduction.js';
import { asTensor, noise } from '../../tensor/sources.js';
import type { Tensor } from '../../tensor/tensor.js';
import { areWhole, decodeBoxes, pairwiseIou } from './boxes.js';
import { drawAmong } from './selection.js';
import type { Targets } from './targets.js';

export interface Matches {
  /** The index of the object that each box overlaps most. */
  objects: Tensor;
  /** 1 where that overlap is enough. */
  isObject: Tensor;
  /** That object's class, enough or not. */
  classes: Tensor;
}

export interface BoxSampling {
  /** How many proposals are drawn from. */
  proposals: number;
  /** How many boxes a page teaches, and how many of them may be on objects. */
  boxes: number;
  foreground: number;
  /** How many shaken copies of each object's box join the proposals. */
  copies: number;
}

/** How far a shaken copy may move or grow, as a share of its size. */
const SHAKE = { shift: 0.12, scale: 0.25 };

export function matchBoxes(boxes: Tensor, targets: Targets, overlap: number): Matches {
  // An empty box stands last, so that a page without objects has one to match.
  const overlaps = pairwiseIou(boxes, pad(targets.boxes, 0, 0, 1));
  const objects = argMax(overlaps, 1);
  const classes = gather(pad(targets.classes, 0, 0, 1), objects);
  return { objects, isObject: atLeast(max(overlaps, [1]), overlap), classes };
}

/** The boxes that the heads learn from, of the proposals and the objects' own boxes. */
export function sampleBoxes(
  proposals: Tensor,
  targets: Targets,
  size: Tensor,
  sampling: BoxSampling,
  overlap: number,
): { foreground: Tensor; background: Tensor } {
  const [objects] = targets.boxes.shape;
  const shakes = noise([objects, sampling.copies, 4]).mul(2).sub(1);
  const strengths = noise([objects, sampling.copies, 1]);
  const coding = { shift: 1 / SHAKE.shift, scale: 1 / SHAKE.scale };
  const copies = decodeBoxes(
    targets.boxes.reshape([objects, 1, 4]),
    shakes.mul(strengths),
    coding,
    size,
  );
  const extra = sampling.copies > 0 ? [copies.reshape([-1, 4])] : [];
  const all = concat([proposals, targets.boxes, ...extra], 0);
  const draws = concat(
    [
      noise([sampling.proposals]).slice(0, 0, proposals.shape[0]),
      noise([objects, sampling.copies + 1]).reshape([-1]),
    ],
    0,
  );
  const whole = nonZero(areWhole(all));
  const [candidates, keys] = [gather(all, whole), gather(draws, whole)];
  const { isObject } = matchBoxes(candidates, targets, overlap);
  const foreground = drawAmong(isObject, keys, asTensor(sampling.foreground, keys));
  const room = asTensor(sampling.boxes, keys).sub(sizeAsFloat(foreground.shape[0]));
  const background = drawAmong(isObject.mul(-1).add(1), keys, room);
  return { foreground: gather(candidates, foreground), background: gather(candidates, background) };
}
