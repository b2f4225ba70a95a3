// The two 1D relative terms of Equations 6 and 7, without an array for each pair of tokens.
import { atLeast, cast, equal, maximum, minimum } from '../../tensor/ops/arithmetic.js';
import { addAtColumns, takeColumns } from '../../tensor/ops/elements.js';
import { range, sizeAsFloat } from '../../tensor/ops/indexing.js';
import { concat, transpose } from '../../tensor/ops/layout.js';
import { linear } from '../../tensor/ops/matrix.js';
import { fixed, product, type Dim } from '../../tensor/shape.js';
import { asTensor } from '../../tensor/sources.js';
import type { Tensor } from '../../tensor/tensor.js';

/** Tokens further apart than this share a row of the table. */
const REACH = 8;
export const RELATIVE_ROWS = 2 * REACH + 1;
/** The distances that have a row to themselves. */
const BAND = RELATIVE_ROWS - 2;

/** Where each distance lies among the pairs of one sequence. All layers share it. */
export class RelativePositions {
  /** 1 where the key is `REACH` or more tokens after the query: [tokens, tokens] */
  private readonly isFarAhead: Tensor;
  /** The keys near each query, and 1 for those that exist: [tokens, BAND] */
  private readonly neighbours: Tensor;
  private readonly exists: Tensor;
  /** Where each of those keys has that distance's value, in a flat [tokens, BAND]. */
  private readonly neighbourPlaces: Tensor;

  constructor(private readonly tokens: Dim) {
    const queries = range(tokens).reshape([tokens, 1]);
    this.isFarAhead = atLeast(range(tokens).sub(queries), REACH);
    const wanted = queries.add(range(BAND).sub(REACH - 1));
    const keys = minimum(maximum(wanted, 0), sizeAsFloat(tokens).sub(1));
    this.neighbours = cast(keys, 'int64');
    this.exists = equal(keys, wanted);
    const places = keys.mul(BAND).add(range(BAND));
    this.neighbourPlaces = cast(places, 'int64').reshape([product([tokens, BAND])]);
  }

  /**
   * `(qᵢ + kⱼ) · (aᵢⱼ − a₀)`, where a₀ is the table's first row: [1, heads, tokens, tokens].
   * That is 0 for keys far behind, a query's part plus a key's for those far ahead, and a narrow
   * band between. query, key: [1, tokens, heads, size], table: [RELATIVE_ROWS, size]
   */
  scores(query: Tensor, key: Tensor, table: Tensor): Tensor {
    const { tokens } = this;
    const [heads, size] = query.shape.slice(2).map(fixed);
    const rows = table.sub(table.slice(0, 0, 1));
    const [nearRows, farRow] = [rows.slice(0, 1, BAND + 1), rows.slice(0, BAND + 1)];
    // [1, heads, tokens, rows]
    const dot = (x: Tensor, vectors: Tensor): Tensor =>
      linear(x.reshape([product([tokens, heads]), size]), vectors)
        .reshape([1, tokens, heads, vectors.shape[0]])
        .permute([0, 2, 1, 3]);

    // As a product, the sum over pairs has products for its gradients too.
    const ones = asTensor(1, query).expand([1, heads, tokens, 1]);
    const far = concat([dot(query, farRow), ones], 3)
      .matmul(transpose(concat([ones, dot(key, farRow)], 3)))
      .mul(this.isFarAhead);

    const ofKeys = dot(key, nearRows).reshape([heads, product([tokens, BAND])]);
    const near = takeColumns(ofKeys, this.neighbourPlaces)
      .reshape([1, heads, tokens, BAND])
      .add(dot(query, nearRows));
    return addAtColumns(far, this.neighbours, near.mul(this.exists));
  }
}
