import { expect, test } from 'vitest';
import { choosePlan, measureDamage } from '../../src/nn/int8-planning.js';
import { dequantizeRows, quantizeRows } from '../../src/nn/int8-weights.js';
import { int8Forms } from '../../src/nn/int8.js';
import { Linear } from '../../src/nn/layers.js';
import { Module } from '../../src/nn/module.js';
import { normal } from '../../src/nn/parameter.js';
import { floats } from '../../src/tensor/array.js';
import { Random } from '../../src/tensor/random.js';
import { evaluate } from '../../src/tensor/session.js';
import { input } from '../../src/tensor/sources.js';
import { expectClose } from '../numbers.js';

const [TOKENS, WIDTH] = [8, 256];

class TwoLayers extends Module {
  first = new Linear(WIDTH, WIDTH, normal(1 / 16));
  second = new Linear(WIDTH, WIDTH, normal(1 / 16));
}

/** Plans for inputs with one huge value in each place that `isOutlier` picks. The output ignores them. */
async function planFor(isOutlier) {
  const model = new TwoLayers().initialize(0);
  for (let row = 0; row < WIDTH; row++) model.first.weight.value.data[row * WIDTH] = 0;
  const output = model.second
    .forward(model.first.forward(input('x', ['batch', TOKENS, WIDTH])))
    .mean([1]);
  const random = new Random(0);
  const samples = Array.from({ length: 5 }, () => {
    const x = floats([1, TOKENS, WIDTH]);
    x.data.forEach(
      (_, i) => (x.data[i] = i % WIDTH === 0 && isOutlier(i / WIDTH) ? 2000 : random.normal()),
    );
    return { x };
  });
  const unseen = samples.pop();
  const plan = choosePlan(await measureDamage(model, output, samples, {}), 0.005);
  const exact = (await evaluate({ output }, unseen)).output.data;
  const errorWith = async (plan) => {
    const { data } = (await evaluate({ output }, unseen, { substitute: int8Forms(model, plan) }))
      .output;
    return (
      data.reduce((sum, x, i) => sum + (x - exact[i]) ** 2, 0) /
      exact.reduce((sum, x) => sum + x * x, 0)
    );
  };
  return { plan, planned: await errorWith(plan), plain: await errorWith({}) };
}

test('well-behaved layers all run in int8', async () => {
  const { plan, planned } = await planFor(() => false);
  expect(plan).toEqual({});
  expect(planned).toBeGreaterThan(0);
  expect(planned).toBeLessThan(0.005);
});

test('a layer that outliers would spoil stays in fp32, and the other does not', async () => {
  const { plan, planned, plain } = await planFor(() => true);
  expect(plan).toEqual({ 'first.weight': 'fp32' });
  expect(plain).toBeGreaterThan(0.5);
  expect(planned).toBeLessThan(0.005);
});

test('a scale for each token saves the others from one large token', async () => {
  const layer = new Linear(WIDTH, WIDTH, normal(1 / 16)).initialize(0);
  const random = new Random(1);
  const x = floats([1, 2, WIDTH]);
  x.data.forEach((_, i) => (x.data[i] = random.normal(0, i < WIDTH ? 1000 : 1)));
  const small = layer.forward(input('x', x.shape)).slice(1, 1);
  const run = async (form) =>
    (await evaluate({ small }, { x }, { substitute: int8Forms(layer, { weight: form }) })).small
      .data;
  expectClose(await run('int8-rows'), await run('fp32'), 0.1);
  expect(Math.max(...(await run('int8')))).toBe(0);
});

test('the cheapest repair comes first', () => {
  const cost = [10, 11, 35];
  const layers = [
    { name: 'tokens', damage: [0.5, 0.001, 0], cost },
    { name: 'channels', damage: [0.3, 0.3, 0], cost },
    { name: 'sound', damage: [0.001, 0.001, 0], cost },
  ];
  expect(choosePlan(layers, 0.005)).toEqual({ tokens: 'int8-rows', channels: 'fp32' });
});

test('weights that were stored in int8 are not rounded a second time', () => {
  const random = new Random(2);
  const weights = floats(
    [3, 50],
    Array.from({ length: 150 }, (_, i) => (i < 50 ? 0 : random.normal())),
  );
  const once = quantizeRows(weights);
  expectClose(dequantizeRows(once).data, weights.data, 0.03);
  expect(quantizeRows(dequantizeRows(once)).values).toEqual(once.values);
});
