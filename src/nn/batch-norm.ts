import { sqrt } from '../tensor/ops/activation.js';
import { maximum } from '../tensor/ops/arithmetic.js';
import { sizeAsFloat } from '../tensor/ops/indexing.js';
import { product } from '../tensor/shape.js';
import { asTensor } from '../tensor/sources.js';
import type { Tensor } from '../tensor/tensor.js';
import type { Statistic } from './backpropagation.js';
import { Module } from './module.js';
import { filled, Parameter, RunningValue } from './parameter.js';

const EPSILON = 1e-5;
const MOMENTUM = 0.1;

/** values: [width]. Returns them in a shape that broadcasts along the second axis of `x`. */
function perChannel(values: Tensor, x: Tensor): Tensor {
  return values.reshape([values.shape[0], ...x.shape.slice(2).map(() => 1)]);
}

function channelMeans(x: Tensor): Tensor {
  const [rows, width] = x.shape;
  if (x.rank > 2) return x.mean([2, 3]).reshape([width]);
  // A product is far quicker than a reduction across rows.
  const shares = asTensor(1, x).div(sizeAsFloat(rows)).expand([1, rows]);
  return shares.matmul(x).reshape([width]);
}

export class BatchNorm extends Module {
  readonly weight: Parameter;
  readonly bias: Parameter;
  readonly runningMean: RunningValue;
  readonly runningVariance: RunningValue;
  /** How the pass that was last traced in training moves the running values. */
  statistics: Statistic[] = [];
  private isFrozen = false;

  constructor(width: number) {
    super();
    this.weight = new Parameter([width], filled(1));
    this.bias = new Parameter([width], filled(0));
    this.runningMean = new RunningValue([width], filled(0));
    this.runningVariance = new RunningValue([width], filled(1));
  }

  /** From now on it uses its running values in training too, and leaves them as they are. */
  freeze(): void {
    this.isFrozen = true;
    this.statistics = [];
  }

  /** x: [rows, width], or one image: [1, width, rows, columns] */
  forward(x: Tensor): Tensor {
    const [mean, variance] =
      this.training && !this.isFrozen ? this.measure(x) : [this.runningMean, this.runningVariance];
    const gain = this.weight.div(sqrt(variance.add(EPSILON)));
    return x.mul(perChannel(gain, x)).add(perChannel(this.bias.sub(mean.mul(gain)), x));
  }

  private measure(x: Tensor): [Tensor, Tensor] {
    const count = sizeAsFloat(product(x.shape.toSpliced(1, 1)));
    const mean = channelMeans(x);
    const centred = x.sub(perChannel(mean, x));
    const variance = channelMeans(centred.mul(centred));
    const unbiased = variance.mul(count.div(maximum(count.sub(1), 1)));
    const towards = (stored: RunningValue, value: Tensor): Statistic => ({
      stored,
      next: stored.add(value.sub(stored).mul(MOMENTUM)),
    });
    this.statistics = [towards(this.runningMean, mean), towards(this.runningVariance, unbiased)];
    return [mean, variance];
  }
}
