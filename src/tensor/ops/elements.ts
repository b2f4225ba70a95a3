// Single values of each row, by their columns. No gradient reaches the columns.
import { operation } from '../operation.js';
import type { Tensor } from '../tensor.js';
import { scatterAdd } from './indexing.js';

/** x: [..., size]. `columns`, which broadcast over the leading axes: [..., count]. */
export function takeColumns(x: Tensor, columns: Tensor): Tensor {
  const shape = x.shape.with(-1, columns.shape[columns.rank - 1]);
  const indices = columns.expand(shape);
  return operation('GatherElements', [x, indices], {
    shape,
    attributes: { axis: -1 },
    gradients: [(outer) => scatterAdd(outer, indices, x.shape, x.rank - 1)],
  });
}

/** `x` with each of `values` added at its column. values: [..., count], and `columns` as above. */
export function addAtColumns(x: Tensor, columns: Tensor, values: Tensor): Tensor {
  const result = operation('ScatterElements', [x, columns.expand(values.shape), values], {
    attributes: { axis: x.rank - 1, reduction: 'add' },
  });
  result.backward = [
    { input: x, gradient: (outer) => outer },
    { input: values, gradient: (outer) => takeColumns(outer, columns) },
  ];
  return result;
}
