import type { Module } from '../nn/module.js';
import { InputError } from '../system/errors.js';
import type { FloatArray } from '../tensor/array.js';
import { describeShape } from '../tensor/shape.js';
import type { Weights } from './model-folder.js';

/** The tensor `name` of the file `source`, which must be there and, if given, have `shape`. */
export function requireTensor(
  weights: ReadonlyMap<string, FloatArray>,
  source: string,
  name: string,
  shape?: readonly number[],
): FloatArray {
  const tensor = weights.get(name);
  if (!tensor) throw new InputError(`${source}: the tensor ${name} is missing`);
  if (shape && tensor.shape.join() !== shape.join()) {
    const [found, wanted] = [tensor.shape, shape].map(describeShape);
    throw new InputError(`${source}: the tensor ${name} has the shape ${found}, not ${wanted}`);
  }
  return tensor;
}

/** Gives every parameter of `module` its tensor from the file `source`. */
export function assignWeights(module: Module, weights: Weights, source: string): void {
  for (const [name, parameter] of module.parameters()) {
    parameter.assign(requireTensor(weights, source, name, parameter.dims).data);
  }
}

/** Has `target` use each array of `source` that it has a parameter for, by name and shape. */
export function shareWeights(target: Module, source: Module): void {
  const known = source.parameters();
  for (const [name, parameter] of target.parameters()) {
    const twin = known.get(name);
    if (twin?.dims.join() === parameter.dims.join()) parameter.assign(twin.value.data);
  }
}

/** The parameters' own arrays, by name. */
export function weightsOf(module: Module): Weights {
  return new Map([...module.parameters()].map(([name, { value }]) => [name, value]));
}
