// Muon: momentum whose singular values are all set near 1, so that a matrix learns in every
// direction at once. Steps are scaled to AdamW's size, so the two share a rate and a decay.
import { countOf, floats, type FloatArray } from '../tensor/array.js';
import { sqrt } from '../tensor/ops/activation.js';
import { indicators, range } from '../tensor/ops/indexing.js';
import { transpose } from '../tensor/ops/layout.js';
import { fixed } from '../tensor/shape.js';
import { Session, type SessionOptions } from '../tensor/session.js';
import { input } from '../tensor/sources.js';
import type { Tensor } from '../tensor/tensor.js';
import type { Trainable } from './adamw.js';

const MOMENTUM = 0.95;
/** The root mean square of a typical step of AdamW, over its rate. */
const STEP_SIZE = 0.2;
/** `s → as + bs³ + cs⁵`, five times over, takes any s from 0.002 to 1 to between 0.7 and 1.2. */
const [A, B, C] = [3.4445, -4.775, 2.0315];
const ROUNDS = 5;

/** The Newton-Schulz iteration, run on the Gram matrix of the shorter side. x: [rows, columns] */
export function orthogonalize(x: Tensor): Tensor {
  const [rows, columns] = x.shape.map(fixed);
  const isWide = rows <= columns;
  const side = Math.min(rows, columns);
  const identity = indicators(range(side), side);
  const product = isWide ? x.matmul(transpose(x)) : transpose(x).matmul(x);
  const squaredNorm = product.mul(identity).sum().add(1e-30);
  let gram = product.div(squaredNorm);
  let map: Tensor | undefined;
  for (let round = 0; round < ROUNDS; round++) {
    const step = identity.mul(A).add(gram.mul(B)).add(gram.matmul(gram).mul(C));
    map = map ? step.matmul(map) : step.div(sqrt(squaredNorm));
    gram = step.matmul(gram).matmul(step);
  }
  return isWide ? (map as Tensor).matmul(x) : x.matmul(transpose(map as Tensor));
}

export class Muon {
  /** Each matrix's momentum: all that a checkpoint must keep. */
  readonly moments = new Map<string, FloatArray>();
  private readonly directions: Record<string, FloatArray> = {};
  private readonly steps: Record<string, FloatArray> = {};
  private session?: Session;

  constructor(
    private readonly trainables: readonly Trainable[],
    private readonly options: SessionOptions,
  ) {
    trainables.forEach(({ name, parameter: { dims } }, index) => {
      const shape = [dims[0], countOf(dims.slice(1))];
      this.moments.set(`first.${name}`, floats(dims));
      this.directions[`direction${index}`] = floats(shape);
      this.steps[`step${index}`] = floats(shape);
    });
  }

  /** Updates the parameters in place. */
  async update(gradients: readonly FloatArray[], rate: number, gradientScale = 1): Promise<void> {
    if (this.trainables.length === 0) return;
    [...this.moments.values()].forEach(({ data: momentum }, index) => {
      const [gradient, direction] = [
        gradients[index].data,
        this.directions[`direction${index}`].data,
      ];
      for (let i = 0; i < momentum.length; i++) {
        const g = gradient[i] * gradientScale;
        momentum[i] = MOMENTUM * momentum[i] + g;
        direction[i] = MOMENTUM * momentum[i] + g;
      }
    });
    this.session ??= await this.compile();
    await this.session.run(this.directions, { into: this.steps });
    this.trainables.forEach(({ parameter, rateScale, weightDecay }, index) => {
      const { shape, data: step } = this.steps[`step${index}`];
      const weights = parameter.value.data;
      const kept = 1 - rate * rateScale * weightDecay;
      const stride = rate * rateScale * STEP_SIZE * Math.sqrt(Math.max(...shape));
      for (let i = 0; i < weights.length; i++) weights[i] = weights[i] * kept - stride * step[i];
    });
  }

  private compile(): Promise<Session> {
    const steps = Object.entries(this.directions).map(
      ([name, { shape }], index) => [`step${index}`, orthogonalize(input(name, shape))] as const,
    );
    return Session.compile<string>(Object.fromEntries(steps), this.options);
  }

  async close(): Promise<void> {
    await this.session?.close();
  }
}
