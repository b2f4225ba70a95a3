import { floats, type FloatArray } from '../tensor/array.js';
import { gradients } from '../tensor/autodiff.js';
import type { EncodeOptions } from '../tensor/onnx.js';
import type { Random } from '../tensor/random.js';
import { Session, type Feeds, type SessionOptions } from '../tensor/session.js';
import { input } from '../tensor/sources.js';
import type { Tensor } from '../tensor/tensor.js';
import type { Parameter } from './parameter.js';

/** A part of a batch, small enough to run at once. */
export interface MicroBatch {
  feeds: Feeds;
  samples: number;
}

/** A stored value that each run replaces, as a batch norm's running mean is. */
export interface Statistic {
  stored: Parameter;
  next: Tensor;
}

export interface BackpropagationOptions extends SessionOptions, Pick<EncodeOptions, 'substitute'> {
  /** The terms of the loss, by name, to be reported beside it. */
  terms?: Readonly<Record<string, Tensor>>;
  statistics?: readonly Statistic[];
}

export interface Pass {
  loss: number;
  terms: Record<string, number>;
  gradients: FloatArray[];
}

function addTo(total: Float32Array, part: Float32Array): void {
  for (let i = 0; i < total.length; i++) total[i] += part[i];
}

/** The compiled forward and backward pass of a loss. Parameters that are not listed are frozen. */
export class Backpropagation {
  private readonly totals: FloatArray[];
  private parts?: FloatArray[];

  private constructor(
    private readonly session: Session,
    private readonly parameters: readonly Parameter[],
    private readonly termNames: readonly string[],
    private readonly statistics: readonly Statistic[],
  ) {
    this.totals = this.allocate();
  }

  /** `loss` is a mean over the samples that it is fed. */
  static async compile(
    loss: Tensor,
    parameters: readonly Parameter[],
    { terms = {}, statistics = [], ...options }: BackpropagationOptions = {},
  ): Promise<Backpropagation> {
    const weighted = loss.mul(input('share', []));
    const outputs: Record<string, Tensor> = { loss: weighted };
    gradients(weighted, parameters).forEach((slope, i) => (outputs[`gradient${i}`] = slope));
    Object.values(terms).forEach((term, i) => (outputs[`term${i}`] = term));
    statistics.forEach(({ next }, i) => (outputs[`statistic${i}`] = next));
    const live = [...parameters, ...statistics.map(({ stored }) => stored)];
    const session = await Session.compile(outputs, { ...options, live });
    return new Backpropagation(session, parameters, Object.keys(terms), statistics);
  }

  private allocate(): FloatArray[] {
    return this.parameters.map(({ dims }) => floats(dims));
  }

  /** The loss and gradients of a whole batch. The next call writes over the gradients. */
  async run(batch: readonly MicroBatch[], random?: Random): Promise<Pass> {
    const total = batch.reduce((sum, { samples }) => sum + samples, 0);
    const terms = Object.fromEntries(this.termNames.map((name) => [name, 0]));
    let loss = 0;
    for (const [index, { feeds, samples }] of batch.entries()) {
      const arrays = index === 0 ? this.totals : (this.parts ??= this.allocate());
      const into = Object.fromEntries(arrays.map((array, i) => [`gradient${i}`, array]));
      const share = floats([], [samples / total]);
      const outputs = await this.session.run({ ...feeds, share }, { random, into });
      loss += outputs.loss.data[0];
      this.termNames.forEach((name, i) => {
        terms[name] += outputs[`term${i}`].data[0] * share.data[0];
      });
      this.statistics.forEach(({ stored }, i) => {
        const { data } = outputs[`statistic${i}`];
        // A run that diverges must leave the last good weights whole.
        if (data.every(Number.isFinite)) stored.value.data.set(data);
      });
      if (index > 0) arrays.forEach((part, i) => addTo(this.totals[i].data, part.data));
    }
    return { loss, terms, gradients: this.totals };
  }

  async close(): Promise<void> {
    await this.session.close();
  }
}
