import { createHash } from 'node:crypto';
import { uniformFloat32 } from 'pure-rand/distribution/uniformFloat32';
import { xoroshiro128plusFromState } from 'pure-rand/generator/xoroshiro128plus';

/**
 * Seeded random numbers. A generator is named by keys, such as a seed, a purpose and a step,
 * so any draw can be repeated without the ones before it, and a checkpoint needs no such state.
 */
export class Random {
  private readonly generator: ReturnType<typeof xoroshiro128plusFromState>;

  constructor(...keys: (number | string)[]) {
    const hash = createHash('sha256').update(JSON.stringify(keys)).digest();
    this.generator = xoroshiro128plusFromState([0, 4, 8, 12].map((at) => hash.readInt32LE(at)));
  }

  /** In [low, high). */
  uniform(low = 0, high = 1): number {
    return low + (high - low) * uniformFloat32(this.generator);
  }

  logUniform(low: number, high: number): number {
    return Math.exp(this.uniform(Math.log(low), Math.log(high)));
  }

  /** From 0 up to, and without, `count`. */
  integer(count: number): number {
    return Math.floor(this.uniform(0, count));
  }

  chance(probability: number): boolean {
    return this.uniform() < probability;
  }

  normal(mean = 0, deviation = 1): number {
    const radius = Math.sqrt(-2 * Math.log(1 - this.uniform()));
    return mean + deviation * radius * Math.cos(this.uniform(0, 2 * Math.PI));
  }

  pick<T>(items: readonly T[]): T {
    return items[this.integer(items.length)];
  }

  /** `count` different items, or all of them if there are fewer. */
  sample<T>(items: readonly T[], count: number): T[] {
    const result = [...items];
    for (let i = 0; i < Math.min(count, result.length); i++) {
      const j = i + this.integer(result.length - i);
      [result[i], result[j]] = [result[j], result[i]];
    }
    return result.slice(0, count);
  }

  shuffled<T>(items: readonly T[]): T[] {
    const result = [...items];
    for (let i = result.length - 1; i > 0; i--) {
      const j = this.integer(i + 1);
      [result[i], result[j]] = [result[j], result[i]];
    }
    return result;
  }
}
