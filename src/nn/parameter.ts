import { floats, type FloatArray } from '../tensor/array.js';
import type { Random } from '../tensor/random.js';
import { Tensor } from '../tensor/tensor.js';

/** Draws one starting value. */
export type Initializer = (random: Random) => number;

export function filled(value: number): Initializer {
  return () => value;
}

export function normal(deviation: number): Initializer {
  return (random) => random.normal(0, deviation);
}

export function uniform(bound: number): Initializer {
  return (random) => random.uniform(-bound, bound);
}

/** A learnt tensor. It takes no memory until it is loaded or initialised. */
export class Parameter extends Tensor {
  private array?: FloatArray;

  constructor(
    readonly dims: readonly number[],
    private readonly initializer: Initializer,
  ) {
    super({ kind: 'stored', read: () => this.value }, 'float32', dims);
  }

  get value(): FloatArray {
    if (!this.array)
      throw new TypeError('A parameter was used before it was loaded or initialised');
    return this.array;
  }

  /** Takes `data` as its own, without a copy. */
  assign(data: Float32Array): void {
    this.array = floats(this.dims, data);
  }

  /** Draws starting values, unless it has values. */
  initialize(random: Random): void {
    if (this.array) return;
    this.array = floats(this.dims);
    const { data } = this.array;
    for (let i = 0; i < data.length; i++) data[i] = this.initializer(random);
  }
}

/** Stored with the weights, but measured in training and not learnt. */
export class RunningValue extends Parameter {}
