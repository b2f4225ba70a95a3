import { greater } from '../tensor/ops/arithmetic.js';
import { conv2d, type ConvOptions } from '../tensor/ops/image.js';
import { linear } from '../tensor/ops/matrix.js';
import { layerNorm } from '../tensor/ops/normalization.js';
import { noise } from '../tensor/sources.js';
import type { Tensor } from '../tensor/tensor.js';
import { Module } from './module.js';
import { filled, normal, Parameter } from './parameter.js';

export class Linear extends Module {
  readonly weight: Parameter;
  readonly bias: Parameter;

  constructor(inputs: number, outputs: number, weights = normal(0.02)) {
    super();
    this.weight = new Parameter([outputs, inputs], weights);
    this.bias = new Parameter([outputs], filled(0));
  }

  forward(x: Tensor): Tensor {
    return linear(x, this.weight, this.bias);
  }

  /** Multiplies each output by its factor, from now on. */
  scaleOutputs(factors: Float32Array): void {
    for (const {
      value: { data },
    } of [this.weight, this.bias]) {
      const length = data.length / factors.length;
      factors.forEach((factor, row) => {
        for (let i = row * length; i < (row + 1) * length; i++) data[i] *= factor;
      });
    }
  }
}

/** Starts with He's initialisation, which suits a ReLU after it. */
export class Conv2d extends Module {
  readonly weight: Parameter;
  readonly bias: Parameter;

  constructor(
    inputs: number,
    outputs: number,
    kernel: number,
    private readonly options: ConvOptions = {},
    weights = normal(Math.sqrt(2 / (inputs * kernel * kernel))),
    bias = 0,
  ) {
    super();
    this.weight = new Parameter([outputs, inputs, kernel, kernel], weights);
    this.bias = new Parameter([outputs], filled(bias));
  }

  forward(x: Tensor): Tensor {
    return conv2d(x, this.weight, this.bias, this.options);
  }
}

export class LayerNorm extends Module {
  readonly weight: Parameter;
  readonly bias: Parameter;

  constructor(
    width: number,
    private readonly epsilon: number,
  ) {
    super();
    this.weight = new Parameter([width], filled(1));
    this.bias = new Parameter([width], filled(0));
  }

  forward(x: Tensor): Tensor {
    return layerNorm(x, this.weight, this.bias, this.epsilon);
  }
}

/** In training, drops a residual branch for a whole sample, and scales up those that stay. */
export class DropPath extends Module {
  rate = 0;

  forward(x: Tensor): Tensor {
    if (!this.training || this.rate === 0) return x;
    const draws = noise(x.shape.map((size, axis) => (axis === 0 ? size : 1)));
    return x.mul(greater(draws, this.rate).div(1 - this.rate));
  }
}
