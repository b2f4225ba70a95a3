import fc from 'fast-check';
import { expect, test } from 'vitest';
import type { Box } from '../../src/geometry/box.js';
import { outlineOfMask } from '../../src/geometry/mask-outline.js';
import { containsPoint, type Point, polygonArea } from '../../src/geometry/polygon.js';
import { Random } from '../../src/tensor/random.js';

const SIDE = 28;
const BOX: Box = [30, 100, 170, 156];

function maskOf(valueAt: (x: number, y: number) => number | boolean): Float32Array {
  const value = (at: number): number => Number(valueAt(at % SIDE, Math.floor(at / SIDE)));
  return Float32Array.from({ length: SIDE * SIDE }, (_, at) => value(at));
}

function readBilinearly(mask: Float32Array, [pageX, pageY]: Point): number {
  const x = (SIDE * (pageX - BOX[0])) / (BOX[2] - BOX[0]) - 0.5;
  const y = (SIDE * (pageY - BOX[1])) / (BOX[3] - BOX[1]) - 0.5;
  let sum = 0;
  for (const row of [Math.floor(y), Math.floor(y) + 1]) {
    for (const column of [Math.floor(x), Math.floor(x) + 1]) {
      if (Math.min(row, column) < 0 || Math.max(row, column) >= SIDE) continue;
      sum += mask[row * SIDE + column] * (1 - Math.abs(x - column)) * (1 - Math.abs(y - row));
    }
  }
  return sum;
}

/** Two soft discs, which may meet or run off the edge, but cannot enclose a hole. */
function randomMask(random: Random): Float32Array {
  const disc = (): number[] => [
    random.uniform(0, 28),
    random.uniform(0, 28),
    random.uniform(2, 14),
  ];
  const [discs, sharpness] = [[disc(), disc()], random.logUniform(0.5, 10)];
  return maskOf((x, y) => {
    const depth = Math.max(...discs.map(([cx, cy, radius]) => radius - Math.hypot(x - cx, y - cy)));
    return 1 / (1 + Math.exp(-sharpness * depth));
  });
}

test('filled outlines give the pixels of the bilinear rule', () => {
  const property = fc.property(fc.nat(), (seed) => {
    const mask = randomMask(new Random(seed));
    const outlines = outlineOfMask(mask, SIDE, BOX);
    const misses: number[] = [];
    for (let y = BOX[1] - 1.5; y < BOX[3] + 2; y++) {
      for (let x = BOX[0] - 1.5; x < BOX[2] + 2; x++) {
        const value = readBilinearly(mask, [x, y]);
        const isInside = outlines.some((outline) => containsPoint(outline, [x, y]));
        if (isInside !== value >= 0.5) misses.push(Math.abs(value - 0.5));
      }
    }
    expect(misses.length).toBeLessThan(0.005 * 140 * 56);
    expect(Math.max(0, ...misses)).toBeLessThan(0.15);
  });
  fc.assert(property, { seed: 1, numRuns: 30 });
});

test('outlines of noise lie on the level, inside the box, largest first', () => {
  const property = fc.property(fc.nat(), (seed) => {
    const random = new Random(seed);
    const mask = maskOf(() => random.pick([0, 0, 0.5, 1, random.uniform()]));
    const outlines = outlineOfMask(mask, SIDE, BOX);
    const areas = outlines.map(polygonArea);
    expect(areas.every((area, at) => at === 0 || area <= areas[at - 1] + 1e-6)).toBe(true);
    const corners = outlines.flat();
    expect(corners.every(([x, y]) => x >= 30 && x <= 170 && y >= 100 && y <= 156)).toBe(true);
    expect(corners.every((point) => Math.abs(readBilinearly(mask, point) - 0.5) < 1e-6)).toBe(true);
  });
  fc.assert(property, { seed: 1, numRuns: 20 });
});

test('a full mask is its box, less the tips of the corners', () => {
  const [outline, ...others] = outlineOfMask(new Float32Array(SIDE * SIDE).fill(1), SIDE, BOX);
  expect([outline.length, others.length]).toEqual([8, 0]);
  expect(polygonArea(outline)).toBeCloseTo(140 * 56 - 5);
});

test('a hole is left out, and so is an island in it', () => {
  const target = maskOf((x, y) => Math.abs(Math.hypot(x - 14, y - 14) - 6) > 2);
  expect(outlineOfMask(target, SIDE, BOX)).toEqual(
    outlineOfMask(
      target.map(() => 1),
      SIDE,
      BOX,
    ),
  );
});

test('cells on a diagonal are joined only if the saddle between them is set', () => {
  expect(outlineOfMask(Float32Array.of(1, 0.4, 0.4, 1), 2, BOX)).toHaveLength(1);
  expect(outlineOfMask(Float32Array.of(0.8, 0, 0, 0.8), 2, BOX)).toHaveLength(2);
});

test('an empty mask or an empty box has no outline', () => {
  expect(outlineOfMask(Float32Array.of(0.49), 1, BOX)).toEqual([]);
  expect(outlineOfMask(Float32Array.of(NaN), 1, BOX)).toEqual([]);
  expect(outlineOfMask(Float32Array.of(1), 1, [5, 5, 5, 9])).toEqual([]);
});
