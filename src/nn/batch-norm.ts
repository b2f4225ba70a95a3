import { sqrt } from '../tensor/ops/activation.js';
import { maximum } from '../tensor/ops/arithmetic.js';
import { sizeAsFloat } from '../tensor/ops/indexing.js';
import { asTensor } from '../tensor/sources.js';
import type { Tensor } from '../tensor/tensor.js';
import type { Statistic } from './backpropagation.js';
import { Module } from './module.js';
import { filled, Parameter, RunningValue } from './parameter.js';

const EPSILON = 1e-5;
const MOMENTUM = 0.1;

export class BatchNorm extends Module {
  readonly weight: Parameter;
  readonly bias: Parameter;
  readonly runningMean: RunningValue;
  readonly runningVariance: RunningValue;
  /** How the pass that was last traced in training moves the running values. */
  statistics: Statistic[] = [];

  constructor(width: number) {
    super();
    this.weight = new Parameter([width], filled(1));
    this.bias = new Parameter([width], filled(0));
    this.runningMean = new RunningValue([width], filled(0));
    this.runningVariance = new RunningValue([width], filled(1));
  }

  /** x: [rows, width] */
  forward(x: Tensor): Tensor {
    const [mean, variance] = this.training
      ? this.measure(x)
      : [this.runningMean, this.runningVariance];
    const gain = this.weight.div(sqrt(variance.add(EPSILON)));
    return x.mul(gain).add(this.bias.sub(mean.mul(gain)));
  }

  private measure(x: Tensor): [Tensor, Tensor] {
    const [rows, width] = x.shape;
    const count = sizeAsFloat(rows);
    // A product is far quicker than a reduction across rows.
    const shares = asTensor(1, x).div(count).expand([1, rows]);
    const mean = shares.matmul(x).reshape([width]);
    const centred = x.sub(mean);
    const variance = shares.matmul(centred.mul(centred)).reshape([width]);
    const unbiased = variance.mul(count.div(maximum(count.sub(1), 1)));
    const towards = (stored: RunningValue, value: Tensor): Statistic => ({
      stored,
      next: stored.add(value.sub(stored).mul(MOMENTUM)),
    });
    this.statistics = [towards(this.runningMean, mean), towards(this.runningVariance, unbiased)];
    return [mean, variance];
  }
}
