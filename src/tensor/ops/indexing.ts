// Choosing rows by their values. An index is an int64 tensor, and no gradient reaches it.
import { operation, operationWithResults } from '../operation.js';
import { axisOf, shapeTensor, type Dim } from '../shape.js';
import { asTensor, floatList, integerList } from '../sources.js';
import type { Tensor } from '../tensor.js';
import { cast, equal } from './arithmetic.js';

/** A size as a float scalar. */
export function sizeAsFloat(size: Dim): Tensor {
  return cast(shapeTensor([size]), 'float32').reshape([]);
}

/** A float scalar that holds a whole number, as a size. */
export function floatAsSize(count: Tensor): Dim {
  return cast(count, 'int64').reshape([1]);
}

/** 0, 1, 2 and so on, as floats: [count] */
export function range(count: Dim): Tensor {
  const limit = sizeAsFloat(count);
  return operation('Range', [asTensor(0, limit), limit, asTensor(1, limit)], { shape: [count] });
}

/** `classes`: [rows], whole numbers. Returns 1 in each row's column and 0 elsewhere: [rows, count] */
export function indicators(classes: Tensor, count: Dim): Tensor {
  return equal(classes.reshape([classes.shape[0], 1]), range(count));
}

/** Zeros of `shape`, to which each of `values` is added at its index along `axis`. */
export function scatterAdd(
  values: Tensor,
  indices: Tensor,
  shape: readonly Dim[],
  axis: number,
): Tensor {
  return operation('ScatterElements', [asTensor(0, values).expand(shape), indices, values], {
    attributes: { axis, reduction: 'add' },
  });
}

/** The rows of `x` at `indices`: [count, ...] */
export function gather(x: Tensor, indices: Tensor): Tensor {
  const shape = x.shape.with(0, indices.shape[0]);
  const gradient = (outer: Tensor): Tensor => {
    const column = indices.reshape(shape.map((size, axis) => (axis === 0 ? size : 1)));
    return scatterAdd(outer, column.expand(shape), x.shape, 0);
  };
  return operation('Gather', [x, indices], { shape, gradients: [gradient] });
}

/** Where a list is not 0. */
export function nonZero(flags: Tensor): Tensor {
  const found = operation('NonZero', [flags], { dtype: 'int64', shape: [1, undefined] });
  return found.reshape([found.shape[1]]);
}

/** Where the `count` largest of a list are, the largest first. Of equals, the first comes first. */
export function topIndices(scores: Tensor, count: Dim): Tensor {
  const results = [{ shape: [count] }, { shape: [count], dtype: 'int64' as const }];
  return operationWithResults('TopK', [scores, shapeTensor([count])], results)[1];
}

/** Where the largest value along `axis` is. */
export function argMax(x: Tensor, given: number): Tensor {
  const axis = axisOf(x, given);
  return operation('ArgMax', [x], {
    dtype: 'int64',
    shape: x.shape.toSpliced(axis, 1),
    attributes: { axis, keepdims: 0 },
  });
}

/**
 * Which boxes stay, the best first, when each removes the worse ones that it overlaps by more than
 * `overlap`, as intersection over union. boxes: [count, 4], scores: [count]
 */
export function nonMaxSuppression(
  boxes: Tensor,
  scores: Tensor,
  overlap: number,
  most: number,
): Tensor {
  const [count] = scores.shape;
  const chosen = operation(
    'NonMaxSuppression',
    [
      boxes.reshape([1, count, 4]),
      scores.reshape([1, 1, count]),
      integerList([most]),
      floatList([overlap]),
    ],
    { dtype: 'int64', shape: [undefined, 3] },
  );
  return chosen.slice(1, 2).reshape([chosen.shape[0]]);
}
