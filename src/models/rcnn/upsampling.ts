import { Module } from '../../nn/module.js';
import { Parameter, type Initializer } from '../../nn/parameter.js';
import { concat } from '../../tensor/ops/layout.js';
import { linear } from '../../tensor/ops/matrix.js';
import { product } from '../../tensor/shape.js';
import type { Tensor } from '../../tensor/tensor.js';

/** A transposed convolution of kernel and stride 2, which is one linear map from a cell to four. */
export class Upsampling extends Module {
  /** [in, out, 2, 2] */
  readonly weight: Parameter;
  readonly bias: Parameter;

  constructor(width: number, weights: Initializer, bias = weights) {
    super();
    this.weight = new Parameter([width, width, 2, 2], weights);
    this.bias = new Parameter([width], bias);
  }

  /**
   * x: [batch, rows, columns, width]. Returns [batch, 2 · rows, 2 · columns, outputs]. A 1x1
   * convolution `then` is folded into the weights, so the wide map between is never made.
   */
  forward(x: Tensor, then?: { weight: Parameter; bias: Parameter }): Tensor {
    const [batch, rows, columns, width] = x.shape;
    let weight = this.weight.permute([2, 3, 1, 0]);
    let bias: Tensor = this.bias;
    if (then) {
      const projection = then.weight.reshape([-1, width]);
      weight = projection.matmul(weight);
      bias = linear(bias, projection, then.bias);
    }
    const [outputs] = bias.shape;
    return linear(x, weight.reshape([-1, width]), concat([bias, bias, bias, bias], 0))
      .reshape([batch, rows, columns, 2, 2, outputs])
      .permute([0, 1, 3, 2, 4, 5])
      .reshape([batch, product([rows, 2]), product([columns, 2]), outputs]);
  }
}

export const channelsFirst = (x: Tensor): Tensor => x.permute([0, 3, 1, 2]);
export const channelsLast = (x: Tensor): Tensor => x.permute([0, 2, 3, 1]);
