import fc from 'fast-check';
import { expect, test } from 'vitest';
import { blockMask } from '../../src/datasets/block-masks.js';
import { Random } from '../../src/tensor/random.js';

const countOf = (mask) => mask.filter(Boolean).length;

test("masks have BEiT's counts, and lie in blocks", () => {
  const masks = Array.from({ length: 12000 }, (_, seed) => blockMask(14, 14, new Random(seed)));
  const counts = masks.map(countOf);
  expect(Math.max(...counts)).toBe(75);
  expect(counts.reduce((a, b) => a + b) / counts.length).toBeCloseTo(74.5, 0.7);
  expect(Math.abs(counts.filter((count) => count === 75).length / 12000 - 0.68)).toBeLessThan(0.03);
  // Scattered patches would have a hidden neighbour on their right 38% of the time.
  const followed = masks.map((mask) => countOf(mask.map((x, at) => x * (mask[at + 1] ?? 0))));
  expect(followed.reduce((a, b) => a + b) / (74.5 * 12000)).toBeGreaterThan(0.75);
});

test('any grid has a hidden patch, and no more than its share', () => {
  const side = fc.integer({ min: 1, max: 40 });
  const holds = (rows, columns, seed) => {
    const count = countOf(blockMask(rows, columns, new Random(seed)));
    return count >= 1 && count <= Math.max(1, Math.round((rows * columns * 75) / 196));
  };
  fc.assert(fc.property(side, side, fc.nat(), holds), { seed: 1 });
});
