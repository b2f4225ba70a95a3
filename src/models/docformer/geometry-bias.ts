// A bias on attention by where a key's box lies from the query's. It is not in the paper, whose
// spatial term takes millions of pages to learn what this states outright.
import type { Box } from '../../geometry/box.js';
import { Module } from '../../nn/module.js';
import { filled, Parameter } from '../../nn/parameter.js';
import type { NdArray } from '../../tensor/array.js';
import { takeColumns } from '../../tensor/ops/elements.js';
import { product } from '../../tensor/shape.js';
import { integerList } from '../../tensor/sources.js';
import type { Tensor } from '../../tensor/tensor.js';
import { centreOf, GRID, logBucket } from './grid.js';

const STEPS = 15;
const BUCKETS = 2 * STEPS + 1;
/** The joint table's buckets each span this many of the others. */
const SPAN = 3;
const COARSE_BUCKETS = (2 * STEPS) / SPAN + 1;
/** Adam moves a weight by about the learning rate a step, and a score must move by whole units. */
const GAIN = 10;

/** By a distance plus `GRID`. */
const BUCKET_OF = Int32Array.from({ length: 2 * GRID + 1 }, (_, i) => {
  return logBucket(i - GRID, STEPS) + STEPS;
});
const COARSE_OF = Array.from({ length: BUCKETS }, (_, bucket) => Math.round(bucket / SPAN));

/**
 * For each query and key, one number for three buckets: of the vertical offset of their centres, of
 * the horizontal gap between them, and of the offset of their left edges. Returns [tokens, tokens].
 */
export function geometryCells(boxes: readonly Box[]): NdArray<'int32'> {
  const count = boxes.length;
  const lefts = Int32Array.from(boxes, (box) => box[0]);
  const rights = Int32Array.from(boxes, (box) => box[2]);
  const middles = Int32Array.from(boxes, (box) => centreOf(box[1], box[3]));
  const data = new Int32Array(count * count);
  for (let i = 0; i < count; i++) {
    for (let j = 0; j < count; j++) {
      const gap = Math.max(lefts[j] - rights[i], 0) + Math.min(rights[j] - lefts[i], 0);
      const down = BUCKET_OF[middles[j] - middles[i] + GRID];
      const indent = COARSE_OF[BUCKET_OF[lefts[j] - lefts[i] + GRID]];
      data[i * count + j] = (down * BUCKETS + BUCKET_OF[gap + GRID]) * COARSE_BUCKETS + indent;
    }
  }
  return { dtype: 'int32', shape: [count, count], data };
}

export class GeometryBias extends Module {
  readonly vertical: Parameter;
  readonly horizontal: Parameter;
  /** [heads, offset of left edges, vertical offset] */
  readonly joint: Parameter;

  constructor(private readonly heads: number) {
    super();
    this.vertical = new Parameter([heads, BUCKETS], filled(0));
    this.horizontal = new Parameter([heads, BUCKETS], filled(0));
    this.joint = new Parameter([heads, COARSE_BUCKETS, COARSE_BUCKETS], filled(0));
  }

  /** cells: [tokens, tokens]. Returns [1, heads, tokens, tokens]. */
  forward(cells: Tensor): Tensor {
    const { heads } = this;
    // The tables are summed for every cell first, so that a pair of tokens costs one look-up.
    const joint = takeColumns(this.joint, integerList(COARSE_OF)).permute([0, 2, 1]);
    const table = this.vertical
      .reshape([heads, BUCKETS, 1, 1])
      .add(this.horizontal.reshape([heads, 1, BUCKETS, 1]))
      .add(joint.reshape([heads, BUCKETS, 1, COARSE_BUCKETS]))
      .mul(GAIN);
    const biases = takeColumns(table.reshape([heads, -1]), cells.reshape([product(cells.shape)]));
    return biases.reshape([1, heads, ...cells.shape]);
  }
}
