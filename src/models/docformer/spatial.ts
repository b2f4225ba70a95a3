// The spatial features of Equations 1 and 2: which rows a box reads, and their sum.
import type { Box } from '../../geometry/box.js';
import { Module } from '../../nn/module.js';
import { normal, Parameter } from '../../nn/parameter.js';
import type { NdArray } from '../../tensor/array.js';
import { gather } from '../../tensor/ops/indexing.js';
import { product } from '../../tensor/shape.js';
import { floatList } from '../../tensor/sources.js';
import type { Tensor } from '../../tensor/tensor.js';
import { DEVIATION, MOST_TOKENS, type DocFormerArchitecture } from './architecture.js';
import { centreOf, GRID, logBucket } from './grid.js';

/** The size of a table, and the row that a value reads in it. */
interface Scale {
  rows: number;
  rowOf: (value: number) => number;
}

type Scales = Record<'edge' | 'extent' | 'offset', Scale>;

const SCALES: Record<DocFormerArchitecture['spatialTables'], Scales> = {
  fine: {
    edge: { rows: 1024, rowOf: (value) => value },
    extent: { rows: 1024, rowOf: (value) => value },
    offset: { rows: 2049, rowOf: (value) => value + 1024 },
  },
  coarse: {
    edge: { rows: 64, rowOf: (value) => Math.floor((64 * value) / (GRID + 1)) },
    extent: { rows: 64, rowOf: (value) => logBucket(value, 63) },
    offset: { rows: 63, rowOf: (value) => logBucket(value, 31) + 31 },
  },
};

/** Along each axis: two edges, the extent, and the next box's offset at both edges and the centre. */
const PER_AXIS = 6;
export const LOOK_UPS = 2 * PER_AXIS;

/** The rows that each token reads: [LOOK_UPS, tokens]. `next` holds the box that follows each. */
export function spatialRows(
  boxes: readonly Box[],
  next: readonly Box[],
  { spatialTables }: DocFormerArchitecture,
): NdArray<'int32'> {
  const { edge, extent, offset } = SCALES[spatialTables];
  const along = (axis: number, token: number): number[] => {
    const [low, high] = [boxes[token][axis], boxes[token][axis + 2]];
    const [nextLow, nextHigh] = [next[token][axis], next[token][axis + 2]];
    const centres = centreOf(nextLow, nextHigh) - centreOf(low, high);
    const offsets = [nextLow - low, nextHigh - high, centres].map(offset.rowOf);
    return [edge.rowOf(low), edge.rowOf(high), extent.rowOf(high - low), ...offsets];
  };
  const data = new Int32Array(LOOK_UPS * boxes.length);
  for (const token of boxes.keys()) {
    const rows = [...along(0, token), ...along(1, token)];
    rows.forEach((row, lookUp) => (data[lookUp * boxes.length + token] = row));
  }
  return { dtype: 'int32', shape: [LOOK_UPS, boxes.length], data };
}

/** rows: [look-ups, tokens]. Returns their sum, each taken `counts` times: [1, tokens, width] */
function sumOfRows(table: Parameter, rows: Tensor, counts: readonly number[]): Tensor {
  const [tokens, width] = [rows.shape[1], table.dims[1]];
  const found = gather(table, rows.reshape([product(rows.shape)]));
  return floatList(counts)
    .reshape([1, counts.length])
    .matmul(found.reshape([counts.length, product([tokens, width])]))
    .reshape([1, tokens, width]);
}

export class SpatialEmbedding extends Module {
  readonly x: Parameter;
  readonly y: Parameter;
  readonly w: Parameter;
  readonly h: Parameter;
  readonly dx: Parameter;
  readonly dy: Parameter;
  readonly positions: Parameter;

  constructor({ width, spatialTables }: DocFormerArchitecture) {
    super();
    const { edge, extent, offset } = SCALES[spatialTables];
    const table = (rows: number): Parameter => new Parameter([rows, width], normal(DEVIATION));
    [this.x, this.y] = [table(edge.rows), table(edge.rows)];
    [this.w, this.h] = [table(extent.rows), table(extent.rows)];
    [this.dx, this.dy] = [table(offset.rows), table(offset.rows)];
    this.positions = table(MOST_TOKENS);
  }

  /** rows: [LOOK_UPS, tokens]. Returns [1, tokens, width]. */
  forward(rows: Tensor): Tensor {
    const along = (first: number, [edges, extents, offsets]: Parameter[]): Tensor =>
      sumOfRows(edges, rows.slice(0, first, first + 2), [1, 1])
        .add(sumOfRows(extents, rows.slice(0, first + 2, first + 3), [1]))
        // Of an upright box's four corners, two lie on each edge.
        .add(sumOfRows(offsets, rows.slice(0, first + 3, first + PER_AXIS), [2, 2, 1]));
    const [tokens, width] = [rows.shape[1], this.positions.dims[1]];
    return along(0, [this.x, this.w, this.dx])
      .add(along(PER_AXIS, [this.y, this.h, this.dy]))
      .add(this.positions.slice(0, 0, tokens).reshape([1, tokens, width]));
  }
}
