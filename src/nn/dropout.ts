import { atLeast } from '../tensor/ops/arithmetic.js';
import type { Dim } from '../tensor/shape.js';
import { noise } from '../tensor/sources.js';
import type { Tensor } from '../tensor/tensor.js';
import { Module } from './module.js';

/** In training, zeroes values at random, and scales up those that stay. */
export class Dropout extends Module {
  constructor(public rate = 0) {
    super();
  }

  /** What to multiply by, if anything is dropped. Each size is a number or a size of an input. */
  mask(shape: readonly Dim[]): Tensor | undefined {
    if (!this.training || this.rate === 0) return undefined;
    return atLeast(noise(shape), this.rate).mul(1 / (1 - this.rate));
  }

  forward(x: Tensor): Tensor {
    const mask = this.mask(x.shape);
    return mask ? x.mul(mask) : x;
  }
}
