import { operation } from '../operation.js';
import {
  axisOf,
  broadcastShapes,
  checkSizes,
  minus,
  plus,
  product,
  quotient,
  shapeTensor,
  type Dim,
} from '../shape.js';
import { integerList } from '../sources.js';
import type { Tensor } from '../tensor.js';
import { sumTo } from './reduction.js';

function hasShape(x: Tensor, shape: readonly Dim[]): boolean {
  return shape.length === x.rank && shape.every((size, axis) => size === x.shape[axis]);
}

export function reshape(x: Tensor, wanted: readonly Dim[]): Tensor {
  const given = product(wanted.filter((size) => size !== -1));
  const shape = wanted.map((size) => (size === -1 ? quotient(product(x.shape), given) : size));
  if (hasShape(x, shape)) return x;
  checkSizes(product(x.shape), product(shape), x.shape, wanted);
  return operation('Reshape', [x, shapeTensor(shape)], {
    shape,
    attributes: { allowzero: 1 },
    gradients: [(outer) => outer.reshape(x.shape)],
  });
}

export function permute(x: Tensor, axes: readonly number[]): Tensor {
  return operation('Transpose', [x], {
    shape: axes.map((axis) => x.shape[axis]),
    attributes: { perm: axes },
    gradients: [(outer) => outer.permute(axes.map((_, axis) => axes.indexOf(axis)))],
  });
}

/** Swaps the last two axes. */
export function transpose(x: Tensor): Tensor {
  const leading = Array.from({ length: x.rank - 2 }, (_, axis) => axis);
  return permute(x, [...leading, x.rank - 1, x.rank - 2]);
}

export function expand(x: Tensor, shape: readonly Dim[]): Tensor {
  if (hasShape(x, shape)) return x;
  return operation('Expand', [x, shapeTensor(shape)], {
    shape: broadcastShapes(x.shape, shape),
    gradients: [(outer) => sumTo(outer, x.shape)],
  });
}

export function slice(x: Tensor, given: number, start: Dim, end?: Dim): Tensor {
  const axis = axisOf(x, given);
  const stop = end ?? x.shape[axis];
  if (start === 0 && stop === x.shape[axis]) return x;
  return operation('Slice', [x, shapeTensor([start]), shapeTensor([stop]), integerList([axis])], {
    shape: x.shape.with(axis, minus(stop, start)),
    gradients: [(outer) => pad(outer, axis, start, minus(x.shape[axis], stop))],
  });
}

/** Adds zeros at both ends of an axis. */
export function pad(x: Tensor, given: number, before: Dim, after: Dim): Tensor {
  const axis = axisOf(x, given);
  const end = plus(before, x.shape[axis]);
  // Every axis is listed: ONNX Runtime moves a Transpose past a Pad wrongly if that names its axes.
  const pads = [before, after].flatMap((size) => x.shape.map((_, at) => (at === axis ? size : 0)));
  return operation('Pad', [x, shapeTensor(pads)], {
    shape: x.shape.with(axis, plus(end, after)),
    gradients: [(outer) => outer.slice(axis, before, end)],
  });
}

export function concat(parts: readonly Tensor[], given: number): Tensor {
  const [first, ...rest] = parts;
  const axis = axisOf(first, given);
  const starts: Dim[] = [0];
  for (const part of parts) starts.push(plus(starts[starts.length - 1], part.shape[axis]));
  return operation('Concat', [first, ...rest], {
    shape: first.shape.with(axis, starts[parts.length]),
    attributes: { axis },
    gradients: parts.map((_, i) => (outer: Tensor) => outer.slice(axis, starts[i], starts[i + 1])),
  });
}
