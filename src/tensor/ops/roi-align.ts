// ROIAlign (He et al., arXiv 1703.06870), aligned and with adaptive sampling. It treats rows and
// columns apart, so it is `down · map · acrossᵀ` for two matrices a box, and its gradient is plain.
import { operation } from '../operation.js';
import { product, type Dim } from '../shape.js';
import { asTensor } from '../sources.js';
import type { Tensor } from '../tensor.js';
import { atLeast, cast, ceil, floor, less, maximum, minimum } from './arithmetic.js';
import { floatAsSize, range, scatterAdd, sizeAsFloat } from './indexing.js';
import { concat, pad, transpose } from './layout.js';
import { max } from './reduction.js';

export interface RoiAlignOptions {
  /** Bins along each side. */
  bins: number;
  /** Pixels for each cell of the map. */
  stride: number;
  /** Multiplies the matrices, which beats sampling when boxes cover much of a small map. */
  byMatrices?: boolean;
}

/** How much each cell counts in each bin. start, end: [boxes, 1], in cells. Returns [boxes, bins, cells]. */
function binWeights(start: Tensor, end: Tensor, bins: number, cells: Dim): Tensor {
  const [boxes] = start.shape;
  const binSize = end.sub(start).div(bins).reshape([boxes, 1, 1]);
  const counts = ceil(binSize);
  const divisors = maximum(counts, 1);
  const samples = range(floatAsSize(max(pad(divisors.reshape([boxes]), 0, 0, 1), [0])));
  // [boxes, bins, samples]
  const at = range(bins)
    .reshape([bins, 1])
    .add(samples.add(0.5).div(divisors))
    .mul(binSize)
    .add(start.reshape([boxes, 1, 1]));
  const length = sizeAsFloat(cells);
  const weights = less(samples, counts).div(divisors).mul(atLeast(at, -1)).mul(atLeast(length, at));
  const inside = minimum(maximum(at, 0), length.sub(1));
  const low = floor(inside);
  const highWeights = weights.mul(inside.sub(low));
  return scatterAdd(
    concat([weights.sub(highWeights), highWeights], 2),
    cast(concat([low, ceil(inside)], 2), 'int64'),
    [boxes, bins, cells],
    2,
  );
}

/** map: [1, channels, height, width], boxes: [count, 4]. Returns [count, channels, bins, bins]. */
export function roiAlign(
  map: Tensor,
  boxes: Tensor,
  { bins, stride, byMatrices }: RoiAlignOptions,
): Tensor {
  const [, channels, height, width] = map.shape;
  const [count] = boxes.shape;
  const [rows, rowLength] = [product([count, bins]), product([width, channels])];
  const cells = boxes.div(stride).sub(0.5);
  const [x1, y1, x2, y2] = [0, 1, 2, 3].map((column) => cells.slice(1, column, column + 1));
  const down = binWeights(y1, y2, bins, height).reshape([rows, height]);
  const across = binWeights(x1, x2, bins, width).reshape([count, 1, bins, width]);

  const firstImage = cast(asTensor(0, boxes), 'int64').expand([count]);
  const result = byMatrices
    ? across
        .matmul(
          down
            .matmul(map.permute([0, 2, 3, 1]).reshape([height, rowLength]))
            .reshape([count, bins, width, channels]),
        )
        .permute([0, 3, 1, 2])
    : operation('RoiAlign', [map, boxes, firstImage], {
        shape: [count, channels, bins, bins],
        attributes: {
          output_height: bins,
          output_width: bins,
          spatial_scale: { float: 1 / stride },
        },
      });
  const gradient = (outer: Tensor): Tensor => {
    const spread = transpose(across).matmul(outer.permute([0, 2, 3, 1]));
    return transpose(down)
      .matmul(spread.reshape([rows, rowLength]))
      .reshape([1, height, width, channels])
      .permute([0, 3, 1, 2]);
  };
  result.backward = [{ input: map, gradient }];
  return result;
}
