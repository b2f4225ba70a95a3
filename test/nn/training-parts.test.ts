import { expect, test } from 'vitest';
import { DropPath } from '../../src/nn/layers.js';
import { learningRateAt } from '../../src/nn/schedule.js';
import { floats } from '../../src/tensor/array.js';
import { Random } from '../../src/tensor/random.js';
import { evaluate } from '../../src/tensor/session.js';
import { input } from '../../src/tensor/sources.js';
import { expectClose } from '../numbers.js';

test('the rate rises in a line and falls as a cosine', () => {
  const schedule = { learningRate: 1, finalLearningRate: 0.1, warmup: 0.2 };
  const rates = [0, 0.1, 0.2, 0.6, 1, 1.5].map((progress) => learningRateAt(progress, schedule));
  expectClose(rates, [0, 0.5, 1, 0.55, 0.1, 0.1], 1e-12);
});

test('drop path drops whole samples in training, and keeps the mean', async () => {
  const layer = Object.assign(new DropPath(), { rate: 0.2 });
  const x = input('x', ['batch', 2]);
  expect(layer.forward(x)).toBe(x);
  const y = layer.inTraining(() => layer.forward(x));
  const feeds = { x: floats([4000, 2], Array(8000).fill(1)) };
  const { data } = (await evaluate({ y }, feeds, { random: new Random(0) })).y;
  expect(new Set(data)).toEqual(new Set([0, 1.25]));
  expect(data.every((value, i) => value === data[i ^ 1])).toBe(true);
  expect(data.reduce((sum, value) => sum + value) / data.length).toBeCloseTo(1, 1);
});
