// Boxes as tensors: [..., 4], holding x1, y1, x2, y2 in pixels.
import { exp, log, relu } from '../../tensor/ops/activation.js';
import { greater, maximum, minimum } from '../../tensor/ops/arithmetic.js';
import { concat, transpose } from '../../tensor/ops/layout.js';
import { floatList } from '../../tensor/sources.js';
import type { Tensor } from '../../tensor/tensor.js';

/** What the shift and the log of the scale are multiplied by, to make deltas. */
export interface BoxCoding {
  shift: number;
  scale: number;
}

const LARGEST_LOG_SCALE = Math.log(1000 / 16);

/** [..., 2] each */
export function centresAndSizes(boxes: Tensor): [centres: Tensor, sizes: Tensor] {
  const [low, high] = [boxes.slice(-1, 0, 2), boxes.slice(-1, 2)];
  return [low.add(high).mul(0.5), high.sub(low)];
}

export function boxesAround(centres: Tensor, sizes: Tensor): Tensor {
  const half = sizes.mul(0.5);
  return concat([centres.sub(half), centres.add(half)], -1);
}

/** [count] */
export function areasOf(boxes: Tensor): Tensor {
  const [, sizes] = centresAndSizes(boxes);
  return sizes.slice(1, 0, 1).mul(sizes.slice(1, 1)).reshape([boxes.shape[0]]);
}

/** 1 for each clipped box that still has an area: [count] */
export function areWhole(boxes: Tensor): Tensor {
  return greater(areasOf(boxes), 0);
}

/** The deltas that move each of `references` onto its target. */
export function encodeBoxes(references: Tensor, targets: Tensor, coding: BoxCoding): Tensor {
  const [centres, sizes] = centresAndSizes(references);
  const [targetCentres, targetSizes] = centresAndSizes(targets);
  const shifts = targetCentres.sub(centres).div(sizes).mul(coding.shift);
  return concat([shifts, log(targetSizes.div(sizes)).mul(coding.scale)], -1);
}

/** `references` moved by `deltas`, and clipped to a page of `size`: [2]. It has no gradient. */
export function decodeBoxes(
  references: Tensor,
  deltas: Tensor,
  { shift, scale }: BoxCoding,
  size: Tensor,
): Tensor {
  const [centres, sizes] = centresAndSizes(references);
  const plain = deltas.div(floatList([shift, shift, scale, scale]));
  const growth = exp(minimum(plain.slice(-1, 2), LARGEST_LOG_SCALE));
  const moved = boxesAround(centres.add(plain.slice(-1, 0, 2).mul(sizes)), sizes.mul(growth));
  return minimum(maximum(moved, 0), concat([size, size], 0));
}

/** The area that each of `a` shares with each of `b`: [a, b] */
export function pairwiseOverlap(a: Tensor, b: Tensor): Tensor {
  const rows = transpose(b);
  const [width, height] = [0, 1].map((axis) => {
    const start = maximum(a.slice(1, axis, axis + 1), rows.slice(0, axis, axis + 1));
    const end = minimum(a.slice(1, axis + 2, axis + 3), rows.slice(0, axis + 2, axis + 3));
    return relu(end.sub(start));
  });
  return width.mul(height);
}

/** Intersection over union of each of `a` with each of `b`: [a, b] */
export function pairwiseIou(a: Tensor, b: Tensor): Tensor {
  const shared = pairwiseOverlap(a, b);
  const unions = areasOf(a).reshape([a.shape[0], 1]).add(areasOf(b)).sub(shared);
  return shared.div(maximum(unions, 1e-12));
}
