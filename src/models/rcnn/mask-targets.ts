// Fills polygons by COCO's rule: corners snap to a grid five times as fine as the pixels, each edge
// is drawn on that grid, and a column flips between outside and inside wherever an edge crosses it.
import { abs } from '../../tensor/ops/activation.js';
import {
  atLeast,
  cast,
  ceil,
  floor,
  greater,
  less,
  maximum,
  minimum,
} from '../../tensor/ops/arithmetic.js';
import { range, scatterAdd } from '../../tensor/ops/indexing.js';
import { concat } from '../../tensor/ops/layout.js';
import { cumulativeSum } from '../../tensor/ops/reduction.js';
import type { Tensor } from '../../tensor/tensor.js';

const FINE = 5;

/** Rounds as C does with `(int)(x + 0.5)`, which cuts towards zero. */
const snap = (x: Tensor): Tensor => cast(cast(x.add(0.5), 'int32'), 'float32');

/** `yes` where `flags` is 1, and `no` where it is 0. */
const choose = (flags: Tensor, yes: Tensor, no: Tensor): Tensor => no.add(yes.sub(no).mul(flags));

/** The fine row at which each edge goes from the fine column `column` to the next. */
function crossingRows([x1, y1, x2, y2]: Tensor[], column: Tensor): Tensor {
  const [dx, dy] = [x2.sub(x1), y2.sub(y1)];
  // An edge that crosses no column is not counted, and only its division must be kept finite.
  const run = dx.add(less(abs(dx), 1));
  const rowAt = (x: Tensor): Tensor => y1.add(x.sub(x1).mul(dy).div(run));
  const shallow = minimum(snap(rowAt(column)), snap(rowAt(column.add(1))));
  const between = rowAt(column.add(0.5));
  const steep = choose(greater(dx.mul(dy), 0), ceil(between).sub(1), floor(between));
  return choose(atLeast(abs(dx), abs(dy)), shallow, steep);
}

/**
 * edges: [boxes, edges, 4], from one corner to the next, in the page's pixels. boxes: [boxes, 4].
 * Returns 1 inside the outline and 0 outside, on a grid that spans each box: [boxes, side, side]
 */
export function fillOutlines(edges: Tensor, boxes: Tensor, side: number): Tensor {
  const [count] = boxes.shape;
  const [origins, ends] = [boxes.slice(1, 0, 2), boxes.slice(1, 2)];
  const twice = (pairs: Tensor): Tensor => concat([pairs, pairs], 1).reshape([count, 1, 4]);
  const sizes = maximum(ends.sub(origins), 0.1);
  const fine = snap(
    edges
      .sub(twice(origins))
      .mul(side * FINE)
      .div(twice(sizes)),
  );
  const corners = [0, 1, 2, 3].map((column) => fine.slice(2, column, column + 1));
  const [x1, , x2] = corners;

  // [boxes, edges, side]
  const columns = range(side).mul(FINE).add(2);
  const crosses = atLeast(columns, minimum(x1, x2)).mul(less(columns, maximum(x1, x2)));
  const rows = ceil(crossingRows(corners, columns).sub(2).div(FINE));
  const places = cast(minimum(maximum(rows, 0), side), 'int64');
  const flips = scatterAdd(crosses, places, [count, side + 1, side], 1);
  const above = cumulativeSum(flips, 1).slice(1, 0, side);
  return above.sub(floor(above.div(2)).mul(2));
}
