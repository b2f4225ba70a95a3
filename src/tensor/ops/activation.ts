import { operation } from '../operation.js';
import { axisOf } from '../shape.js';
import type { Tensor } from '../tensor.js';
import { greater } from './arithmetic.js';

export function exp(x: Tensor): Tensor {
  return operation('Exp', [x], { gradients: [(outer, y) => outer.mul(y)] });
}

/** φ(x), the density of the standard normal distribution. */
function normalDensity(x: Tensor): Tensor {
  const logScale = -0.5 * Math.log(2 * Math.PI);
  return exp(x.mul(x).mul(-0.5).add(logScale));
}

/** The exact form, `x · Φ(x)`. */
export function gelu(x: Tensor): Tensor {
  const gradient = (outer: Tensor): Tensor => {
    const cumulative = operation('Erf', [x.mul(Math.SQRT1_2)])
      .mul(0.5)
      .add(0.5);
    return outer.mul(cumulative.add(x.mul(normalDensity(x))));
  };
  return operation('Gelu', [x], { gradients: [gradient] });
}

export function relu(x: Tensor): Tensor {
  return operation('Relu', [x], { gradients: [(outer, y) => outer.mul(greater(y, 0))] });
}

export function softmax(x: Tensor, axis = -1): Tensor {
  const gradient = (outer: Tensor, y: Tensor): Tensor =>
    y.mul(outer.sub(outer.mul(y).sum([axis], true)));
  return operation('Softmax', [x], {
    attributes: { axis: axisOf(x, axis) },
    gradients: [gradient],
  });
}

export function logSoftmax(x: Tensor, axis = -1): Tensor {
  return operation('LogSoftmax', [x], {
    attributes: { axis: axisOf(x, axis) },
    gradients: [(outer, y) => outer.sub(exp(y).mul(outer.sum([axis], true)))],
  });
}
