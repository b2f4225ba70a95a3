import { operation } from './operation.js';
import { integerList } from './sources.js';
import type { Tensor } from './tensor.js';

/**
 * The size of an axis: a number, or an int64 tensor of one element if only a run can tell.
 * Only the number 1 broadcasts; run-time sizes that meet are taken to be equal.
 */
export type Dim = number | Tensor;

export function runtimeSize(tensor: Tensor, axis: number): Tensor {
  const attributes = { start: axis, end: axis + 1 };
  return operation('Shape', [tensor], { dtype: 'int64', shape: [1], attributes });
}

/** A size that must be known while tracing, such as a layer's width. */
export function fixed(size: Dim): number {
  if (typeof size !== 'number') throw new TypeError('This size must be known while tracing');
  return size;
}

export function describeShape(shape: readonly Dim[]): string {
  return `[${shape.map((size) => (typeof size === 'number' ? size : '?')).join(', ')}]`;
}

/** Counts a negative axis from the end. */
export function axisOf({ rank, shape }: Tensor, axis: number): number {
  if (axis < -rank || axis >= rank)
    throw new RangeError(`No axis ${axis} in ${describeShape(shape)}`);
  return axis < 0 ? axis + rank : axis;
}

/** Sizes as the int64 list that ONNX operators take. */
export function shapeTensor(shape: readonly Dim[]): Tensor {
  if (shape.every((size) => typeof size === 'number')) return integerList(shape);
  const [first, ...rest] = shape.map((size) =>
    typeof size === 'number' ? integerList([size]) : size,
  );
  if (rest.length === 0) return first;
  return operation('Concat', [first, ...rest], { shape: [shape.length], attributes: { axis: 0 } });
}

function combine(type: string, a: Dim, b: Dim, fold: (a: number, b: number) => number): Dim {
  if (typeof a === 'number' && typeof b === 'number') return fold(a, b);
  return operation(type, [shapeTensor([a]), shapeTensor([b])]);
}

export function plus(a: Dim, b: Dim): Dim {
  return combine('Add', a, b, (x, y) => x + y);
}

export function minus(a: Dim, b: Dim): Dim {
  return combine('Sub', a, b, (x, y) => x - y);
}

/** Rounds down. */
export function quotient(a: Dim, b: Dim): Dim {
  return combine('Div', a, b, (x, y) => Math.floor(x / y));
}

export function product(sizes: readonly Dim[]): Dim {
  const factors = sizes.filter((size) => size !== 1);
  return factors.length === 0 ? 1 : factors.reduce((a, b) => combine('Mul', a, b, (x, y) => x * y));
}

/** Throws if two sizes that have to be equal are known not to be. */
export function checkSizes(a: Dim, b: Dim, ...shapes: (readonly Dim[])[]): void {
  if (typeof a === 'number' && typeof b === 'number' && a !== b) {
    throw new RangeError(`The shapes ${shapes.map(describeShape).join(' and ')} do not fit`);
  }
}

export function broadcastShapes(a: readonly Dim[], b: readonly Dim[]): Dim[] {
  const rank = Math.max(a.length, b.length);
  return Array.from({ length: rank }, (_, axis) => {
    const left = a.at(axis - rank) ?? 1;
    const right = b.at(axis - rank) ?? 1;
    if (left === 1 || right === 1) return left === 1 ? right : left;
    checkSizes(left, right, a, b);
    return typeof right === 'number' ? right : left;
  });
}
