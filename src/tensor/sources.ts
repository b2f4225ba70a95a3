import { floats, integers, type DType, type NdArray } from './array.js';
import type { Dim } from './shape.js';
import { Tensor, type Operand } from './tensor.js';

/** A tensor that is given to each run. A named size may differ from run to run. */
export function input(
  name: string,
  dims: readonly (number | string)[],
  dtype: DType = 'float32',
): Tensor {
  const shape = dims.map((size) => (typeof size === 'number' ? size : undefined));
  return new Tensor({ kind: 'input', name, dims }, dtype, shape);
}

export function constant(array: NdArray): Tensor {
  return new Tensor({ kind: 'stored', read: () => array }, array.dtype, array.shape);
}

export function floatList(values: readonly number[]): Tensor {
  return constant(floats([values.length], values));
}

export function integerList(values: readonly number[]): Tensor {
  return constant(integers([values.length], values));
}

/**
 * Uniform numbers in [0, 1), drawn anew for each run from the generator that the run is given,
 * so that a seed repeats them. Each size is a number or a size of an input.
 */
export function noise(shape: readonly Dim[]): Tensor {
  return new Tensor({ kind: 'noise' }, 'float32', shape);
}

/** A number becomes a scalar of the type of `like`. */
export function asTensor(operand: Operand, like: Tensor): Tensor {
  if (typeof operand !== 'number') return operand;
  return constant(like.dtype === 'int64' ? integers([], [operand]) : floats([], [operand]));
}
