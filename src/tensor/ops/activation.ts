import { operation } from '../operation.js';
import { axisOf } from '../shape.js';
import type { Tensor } from '../tensor.js';
import { greater } from './arithmetic.js';

export function exp(x: Tensor): Tensor {
  return operation('Exp', [x], { gradients: [(outer, y) => outer.mul(y)] });
}

export function log(x: Tensor): Tensor {
  return operation('Log', [x], { gradients: [(outer) => outer.div(x)] });
}

export function sqrt(x: Tensor): Tensor {
  return operation('Sqrt', [x], { gradients: [(outer, y) => outer.div(y.mul(2))] });
}

export function abs(x: Tensor): Tensor {
  return operation('Abs', [x], { gradients: [(outer) => outer.mul(operation('Sign', [x]))] });
}

export function sigmoid(x: Tensor): Tensor {
  return operation('Sigmoid', [x], { gradients: [(outer, y) => outer.mul(y.sub(y.mul(y)))] });
}

/** `ln(1 + eˣ)`, without overflow. */
export function softplus(x: Tensor): Tensor {
  const result = relu(x).add(log(exp(abs(x).mul(-1)).add(1)));
  result.backward = [{ input: x, gradient: (outer) => outer.mul(sigmoid(x)) }];
  return result;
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
