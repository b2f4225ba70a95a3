import { greater, maximum, minimum } from '../../tensor/ops/arithmetic.js';
import { floatAsSize, gather, range, sizeAsFloat, topIndices } from '../../tensor/ops/indexing.js';
import type { Tensor } from '../../tensor/tensor.js';
import type { Quota } from './architecture.js';
import { areasOf, pairwiseOverlap } from './boxes.js';

/** No quota lets more boxes through than this, which bounds the time and memory of any page. */
export const MOST_BOXES = 40000;

/** Where the scores that `quota` keeps are, the best first. scores: [count] */
export function bestOf(scores: Tensor, { count, floor }: Quota): Tensor {
  const wanted = minimum(maximum(greater(scores, floor).sum(), count), MOST_BOXES);
  return topIndices(scores, floatAsSize(minimum(wanted, sizeAsFloat(scores.shape[0]))));
}

/** The boxes that others are held against. A fixed number keeps the work linear on a crowded page. */
const RIVALS = { count: 100, floor: 1 };
const NESTED = 0.6;
const DEMOTION = 0.3;

/**
 * Lowers the score of each box that lies mostly in a likelier one, or around it, to well under that
 * of any likely object. `boxes` are sorted, the best first.
 */
export function demoteNested(boxes: Tensor, scores: Tensor): Tensor {
  const [count] = scores.shape;
  const best = bestOf(scores, RIVALS);
  const rivals = gather(boxes, best);
  const smaller = minimum(areasOf(boxes).reshape([count, 1]), areasOf(rivals));
  const isNested = greater(pairwiseOverlap(boxes, rivals), smaller.mul(NESTED));
  const isLater = greater(range(count).reshape([count, 1]), range(best.shape[0]));
  const isBeaten = minimum(
    isNested
      .mul(isLater)
      .mul(greater(gather(scores, best), DEMOTION))
      .sum([1]),
    1,
  );
  return scores.mul(isBeaten.mul(DEMOTION - 1).add(1));
}

/** The same quota for scores that are logits. */
export function inLogits({ count, floor }: Quota): Quota {
  return { count, floor: Math.log(floor / (1 - floor)) };
}

/** Up to `most` of the places where `flags` is 1, drawn by `draws`, which are uniform in [0, 1). */
export function drawAmong(flags: Tensor, draws: Tensor, most: Tensor): Tensor {
  return topIndices(flags.mul(draws.add(1)), floatAsSize(minimum(flags.sum(), most)));
}
