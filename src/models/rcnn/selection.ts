import { greater, maximum, minimum } from '../../tensor/ops/arithmetic.js';
import { floatAsSize, sizeAsFloat, topIndices } from '../../tensor/ops/indexing.js';
import type { Tensor } from '../../tensor/tensor.js';
import type { Quota } from './architecture.js';

/** No quota lets more boxes through than this, which bounds the time and memory of any page. */
export const MOST_BOXES = 40000;

/** Where the scores that `quota` keeps are, the best first. scores: [count] */
export function bestOf(scores: Tensor, { count, floor }: Quota): Tensor {
  const wanted = minimum(maximum(greater(scores, floor).sum(), count), MOST_BOXES);
  return topIndices(scores, floatAsSize(minimum(wanted, sizeAsFloat(scores.shape[0]))));
}

/** The same quota for scores that are logits. */
export function inLogits({ count, floor }: Quota): Quota {
  return { count, floor: Math.log(floor / (1 - floor)) };
}

/** Up to `most` of the places where `flags` is 1, drawn by `draws`, which are uniform in [0, 1). */
export function drawAmong(flags: Tensor, draws: Tensor, most: Tensor): Tensor {
  return topIndices(flags.mul(draws.add(1)), floatAsSize(minimum(flags.sum(), most)));
}
