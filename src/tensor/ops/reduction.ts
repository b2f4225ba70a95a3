import { operation } from '../operation.js';
import { axisOf, product, type Dim } from '../shape.js';
import { integerList } from '../sources.js';
import type { Tensor } from '../tensor.js';
import { cast } from './arithmetic.js';

type Axes = readonly number[] | undefined;

/** `scale` turns the gradient of the result into that of each of its `count` terms. */
function reduce(
  type: string,
  x: Tensor,
  given: Axes,
  keepAxes: boolean,
  scale?: (outer: Tensor, count: Dim) => Tensor,
): Tensor {
  const axes = given?.map((axis) => axisOf(x, axis)) ?? x.shape.map((_, axis) => axis);
  if (axes.length === 0) return x;
  const kept = x.shape.map((size, axis) => (axes.includes(axis) ? 1 : size));
  const count = product(axes.map((axis) => x.shape[axis]));
  return operation(type, [x, integerList(axes)], {
    shape: keepAxes ? kept : x.shape.filter((_, axis) => !axes.includes(axis)),
    attributes: { keepdims: Number(keepAxes) },
    gradients: scale && [(outer) => scale(outer.reshape(kept), count).expand(x.shape)],
  });
}

export function sum(x: Tensor, axes: Axes, keepAxes: boolean): Tensor {
  return reduce('ReduceSum', x, axes, keepAxes, (outer) => outer);
}

export function mean(x: Tensor, axes: Axes, keepAxes: boolean): Tensor {
  return reduce('ReduceMean', x, axes, keepAxes, (outer, count) =>
    outer.div(typeof count === 'number' ? count : cast(count, outer.dtype)),
  );
}

/** The largest values along `axes`. It has no gradient. */
export function max(x: Tensor, axes: Axes, keepAxes = false): Tensor {
  return reduce('ReduceMax', x, axes, keepAxes);
}

/** Each value plus all before it along `axis`. It has no gradient. */
export function cumulativeSum(x: Tensor, axis: number): Tensor {
  return operation('CumSum', [x, integerList([axis]).reshape([])]);
}

/** Undoes a broadcast from `shape`, by summing the axes that it stretched. */
export function sumTo(x: Tensor, shape: readonly Dim[]): Tensor {
  const stretched = x.shape.flatMap((size, axis) =>
    size !== 1 && (shape.at(axis - x.rank) ?? 1) === 1 ? [axis] : [],
  );
  return x.sum(stretched, true).reshape(shape);
}
