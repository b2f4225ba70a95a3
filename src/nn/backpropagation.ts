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
  ) {
    this.totals = this.allocate();
  }

  /** `loss` is a mean over the samples that it is fed. */
  static async compile(
    loss: Tensor,
    parameters: readonly Parameter[],
    options: SessionOptions & Pick<EncodeOptions, 'substitute'> = {},
  ): Promise<Backpropagation> {
    const weighted = loss.mul(input('share', []));
    const named = gradients(weighted, parameters).map(
      (g, index) => [`gradient${index}`, g] as const,
    );
    const outputs = { ...Object.fromEntries(named), loss: weighted };
    const session = await Session.compile<string>(outputs, { ...options, live: parameters });
    return new Backpropagation(session, parameters);
  }

  private allocate(): FloatArray[] {
    return this.parameters.map(({ dims }) => floats(dims));
  }

  /** The loss and gradients of a whole batch. The next call writes over the gradients. */
  async run(
    batch: readonly MicroBatch[],
    random?: Random,
  ): Promise<{ loss: number; gradients: FloatArray[] }> {
    const total = batch.reduce((sum, { samples }) => sum + samples, 0);
    let loss = 0;
    for (const [index, { feeds, samples }] of batch.entries()) {
      const arrays = index === 0 ? this.totals : (this.parts ??= this.allocate());
      const into = Object.fromEntries(arrays.map((array, i) => [`gradient${i}`, array]));
      const share = floats([], [samples / total]);
      const outputs = await this.session.run({ ...feeds, share }, { random, into });
      loss += outputs.loss.data[0];
      if (index > 0) arrays.forEach((part, i) => addTo(this.totals[i].data, part.data));
    }
    return { loss, gradients: this.totals };
  }

  async close(): Promise<void> {
    await this.session.close();
  }
}
