import { floats, type FloatArray } from '../tensor/array.js';
import type { Parameter } from './parameter.js';

const BETA1 = 0.9;
const BETA2 = 0.999;
const EPSILON = 1e-8;

/** A parameter to train, and how. */
export interface Trainable {
  name: string;
  parameter: Parameter;
  /** Multiplies the learning rate, as layer decay does. */
  rateScale: number;
  weightDecay: number;
  /** Whether it is a hidden layer's matrix that Muon trains, in place of AdamW. */
  isOrthogonal?: boolean;
}

/** The Euclidean norm of all the gradients together. */
export function globalNorm(gradients: readonly FloatArray[]): number {
  let sum = 0;
  for (const { data } of gradients) sum += sumOfSquares(data);
  return Math.sqrt(sum);
}

function sumOfSquares(data: Float32Array): number {
  let sum = 0;
  for (let i = 0; i < data.length; i++) sum += data[i] * data[i];
  return sum;
}

/** What to multiply gradients by so that their norm is at most `limit`. */
export function clippingScale(norm: number, limit: number): number {
  return Math.min(1, limit / (norm + 1e-6));
}

/** Adam with decoupled weight decay (Loshchilov and Hutter, arXiv 1711.05101). */
export class AdamW {
  /** The running means of each gradient and of its square: all that a checkpoint must keep. */
  readonly moments = new Map<string, FloatArray>();
  private readonly pairs: [Float32Array, Float32Array][];

  constructor(private readonly trainables: readonly Trainable[]) {
    this.pairs = trainables.map(({ name, parameter }) => {
      const [first, second] = [floats(parameter.dims), floats(parameter.dims)];
      this.moments.set(`first.${name}`, first).set(`second.${name}`, second);
      return [first.data, second.data];
    });
  }

  /** Updates the parameters in place. `step` counts from 1. */
  update(gradients: readonly FloatArray[], step: number, rate: number, gradientScale = 1): void {
    const correction = Math.sqrt(1 - BETA2 ** step);
    this.trainables.forEach(({ parameter, rateScale, weightDecay }, index) => {
      const weights = parameter.value.data;
      const gradient = gradients[index].data;
      const [first, second] = this.pairs[index];
      const kept = 1 - rate * rateScale * weightDecay;
      // Both bias corrections are folded into two constants, which leaves one division a weight.
      const stride = (rate * rateScale * correction) / (1 - BETA1 ** step);
      const floor = EPSILON * correction;
      for (let i = 0; i < weights.length; i++) {
        const g = gradient[i] * gradientScale;
        const mean = BETA1 * first[i] + (1 - BETA1) * g;
        const square = BETA2 * second[i] + (1 - BETA2) * g * g;
        first[i] = mean;
        second[i] = square;
        weights[i] = weights[i] * kept - (stride * mean) / (Math.sqrt(square) + floor);
      }
    });
  }
}
