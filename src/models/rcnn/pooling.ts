import { log, sqrt } from '../../tensor/ops/activation.js';
import { cast, equal, floor, maximum, minimum } from '../../tensor/ops/arithmetic.js';
import { gather, nonZero, topIndices } from '../../tensor/ops/indexing.js';
import { concat } from '../../tensor/ops/layout.js';
import { roiAlign } from '../../tensor/ops/roi-align.js';
import type { Tensor } from '../../tensor/tensor.js';
import type { DetectorArchitecture } from './architecture.js';
import { areasOf } from './boxes.js';

/** A box of this side is pooled at this stride, and one of twice the side at twice the stride. */
const CANONICAL = { side: 224, stride: 16 };

/** The features inside each box, from the level that suits its size: [boxes, width, bins, bins] */
export function poolBoxes(
  maps: readonly Tensor[],
  boxes: Tensor,
  bins: number,
  { finestStride, pooledLevels }: DetectorArchitecture,
): Tensor {
  if (pooledLevels === 1) {
    return roiAlign(maps[0], boxes, { bins, stride: finestStride, byMatrices: finestStride > 4 });
  }
  const octaves = log(sqrt(areasOf(boxes)).div(CANONICAL.side).add(1e-8)).div(Math.LN2);
  const wanted = floor(octaves.add(Math.log2(CANONICAL.stride / finestStride)));
  const levels = minimum(maximum(wanted, 0), pooledLevels - 1);
  const members = maps.slice(0, pooledLevels).map((_, level) => nonZero(equal(levels, level)));
  const parts = members.map((rows, level) =>
    roiAlign(maps[level], gather(boxes, rows), { bins, stride: finestStride * 2 ** level }),
  );
  const order = topIndices(cast(concat(members, 0), 'float32').mul(-1), boxes.shape[0]);
  const result = gather(concat(parts, 0), order);
  // The rows are only shuffled, so their gradients go back by gathering, and nothing is added up.
  result.backward = parts.map((input, level) => ({
    input,
    gradient: (outer) => gather(outer, members[level]),
  }));
  return result;
}
