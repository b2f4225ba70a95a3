import { operationWithResults } from '../operation.js';
import type { Tensor } from '../tensor.js';
import { sumTo } from './reduction.js';

/** Normalises the last axis, then scales and shifts it. */
export function layerNorm(x: Tensor, weight: Tensor, bias: Tensor, epsilon: number): Tensor {
  const statistic = { shape: x.shape.with(-1, 1) };
  const [result, mean, inverseDeviation] = operationWithResults(
    'LayerNormalization',
    [x, weight, bias],
    [{}, statistic, statistic],
    { attributes: { epsilon: { float: epsilon } } },
  );
  const normalised = x.sub(mean).mul(inverseDeviation);
  const forX = (outer: Tensor): Tensor => {
    const scaled = outer.mul(weight);
    const along = normalised.mul(scaled.mul(normalised).mean([-1], true));
    return scaled
      .sub(scaled.mean([-1], true))
      .sub(along)
      .mul(inverseDeviation);
  };
  result.backward = [
    { input: x, gradient: forX },
    { input: weight, gradient: (outer) => sumTo(outer.mul(normalised), weight.shape) },
    { input: bias, gradient: (outer) => sumTo(outer, bias.shape) },
  ];
  return result;
}
