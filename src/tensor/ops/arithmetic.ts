import type { DType } from '../array.js';
import { operation } from '../operation.js';
import { broadcastShapes } from '../shape.js';
import { asTensor } from '../sources.js';
import type { Operand, Tensor } from '../tensor.js';
import { sumTo } from './reduction.js';

type Partial = (outer: Tensor, result: Tensor) => Tensor;

/** An elementwise operator on two tensors. Each gradient is summed over the axes that broadcast. */
function broadcasting(type: string, a: Tensor, other: Operand, ...partials: Partial[]): Tensor {
  const inputs = [a, asTensor(other, a)] as const;
  return operation(type, inputs, {
    shape: broadcastShapes(a.shape, inputs[1].shape),
    gradients: partials.map(
      (partial, index): Partial =>
        (outer, result) =>
          sumTo(partial(outer, result), inputs[index].shape),
    ),
  });
}

const unchanged: Partial = (outer) => outer;

export function add(a: Tensor, b: Operand): Tensor {
  return broadcasting('Add', a, b, unchanged, unchanged);
}

export function sub(a: Tensor, b: Operand): Tensor {
  return broadcasting('Sub', a, b, unchanged, (outer) => outer.mul(-1));
}

export function mul(a: Tensor, b: Operand): Tensor {
  const forA: Partial = (outer) => outer.mul(b);
  const forB: Partial = (outer) => outer.mul(a);
  return broadcasting('Mul', a, b, forA, forB);
}

export function div(a: Tensor, b: Operand): Tensor {
  const forA: Partial = (outer) => outer.div(b);
  const forB: Partial = (outer, result) => outer.mul(result).div(b).mul(-1);
  return broadcasting('Div', a, b, forA, forB);
}

/** It has no gradient. */
export function minimum(a: Tensor, b: Operand): Tensor {
  return broadcasting('Min', a, b);
}

/** It has no gradient. */
export function maximum(a: Tensor, b: Operand): Tensor {
  return broadcasting('Max', a, b);
}

/** It has no gradient. */
export function floor(x: Tensor): Tensor {
  return operation('Floor', [x]);
}

/** It has no gradient. */
export function ceil(x: Tensor): Tensor {
  return operation('Ceil', [x]);
}

/** 1 where the comparison holds, and 0 elsewhere. It has no gradient. */
function comparison(type: string): (a: Tensor, b: Operand) => Tensor {
  return (a, other) => {
    const b = asTensor(other, a);
    const shape = broadcastShapes(a.shape, b.shape);
    return cast(operation(type, [a, b], { dtype: 'bool', shape }), a.dtype);
  };
}

export const greater = comparison('Greater');
export const atLeast = comparison('GreaterOrEqual');
export const less = comparison('Less');
export const equal = comparison('Equal');

/** ONNX's numbers for the element types. */
export const ONNX_TYPES: Record<DType, number> = {
  float32: 1,
  uint8: 2,
  int8: 3,
  int32: 6,
  int64: 7,
  bool: 9,
};

/** It has no gradient. */
export function cast(x: Tensor, dtype: DType): Tensor {
  return operation('Cast', [x], { dtype, attributes: { to: ONNX_TYPES[dtype] } });
}

/** The same value, through which no gradient flows. */
export function detach(x: Tensor): Tensor {
  return operation('Identity', [x]);
}

/** The same value, whose gradient is multiplied by `factor`. */
export function scaleGradient(x: Tensor, factor: number): Tensor {
  return factor === 1
    ? x
    : operation('Identity', [x], { gradients: [(outer) => outer.mul(factor)] });
}
