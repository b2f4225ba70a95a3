import type { FloatArray } from '../tensor/array.js';
import type { SessionOptions } from '../tensor/session.js';
import { AdamW, type Trainable } from './adamw.js';
import { Muon } from './muon.js';

/** Muon for the matrices that ask for it, and AdamW for every other parameter. */
export class Optimizer {
  /** All that a checkpoint must keep. */
  readonly moments: Map<string, FloatArray>;
  private readonly adamW: AdamW;
  private readonly muon: Muon;

  constructor(
    private readonly trainables: readonly Trainable[],
    options: SessionOptions = {},
  ) {
    const [orthogonal, others] = this.divide(trainables);
    this.muon = new Muon(orthogonal, options);
    this.adamW = new AdamW(others);
    this.moments = new Map([...this.adamW.moments, ...this.muon.moments]);
  }

  private divide<T>(items: readonly T[]): [T[], T[]] {
    const isOrthogonal = (index: number): boolean => this.trainables[index].isOrthogonal ?? false;
    return [items.filter((_, i) => isOrthogonal(i)), items.filter((_, i) => !isOrthogonal(i))];
  }

  /** Updates the parameters in place. `step` counts from 1. */
  async update(
    gradients: readonly FloatArray[],
    step: number,
    rate: number,
    gradientScale: number,
  ): Promise<void> {
    const [orthogonal, others] = this.divide(gradients);
    this.adamW.update(others, step, rate, gradientScale);
    await this.muon.update(orthogonal, rate, gradientScale);
  }

  close(): Promise<void> {
    return this.muon.close();
  }
}
