import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { Optimizer } from '../../src/nn/optimizer.js';
import { filled, Parameter } from '../../src/nn/parameter.js';
import { floats } from '../../src/tensor/array.js';
import { expectClose } from '../numbers.js';

const cases = JSON.parse(readFileSync('test/fixtures/muon.json', 'utf8'));

function trainable(name, shape, values, isOrthogonal) {
  const parameter = new Parameter(shape, filled(0));
  parameter.assign(Float32Array.from(values));
  return { name, parameter, rateScale: 1, weightDecay: 0.05, isOrthogonal };
}

test("Muon's steps agree with PyTorch's, beside a bias that AdamW trains", async () => {
  const [wide, tall] = cases.map(({ shape, start }, i) => trainable(`m${i}`, shape, start, true));
  const bias = trainable('bias', [1], [0], false);
  const optimizer = new Optimizer([wide, bias, tall]);
  for (const step of [0, 1, 2]) {
    const [first, second] = cases.map(({ shape, gradients }) => floats(shape, gradients[step]));
    await optimizer.update([first, floats([1], [5]), second], step + 1, 0.1, 1);
  }
  await optimizer.close();
  expectClose(wide.parameter.value.data, cases[0].end, 1e-4);
  expectClose(tall.parameter.value.data, cases[1].end, 1e-4);
  expect(bias.parameter.value.data[0]).toBeCloseTo(-0.2985, 3);
  expect([...optimizer.moments.keys()].sort()).toEqual([
    'first.bias',
    'first.m0',
    'first.m1',
    'second.bias',
  ]);
});

test('a matrix with no gradient only decays', async () => {
  const matrix = trainable('m', [2, 2], [1, 2, 3, 4], true);
  const optimizer = new Optimizer([matrix]);
  await optimizer.update([floats([2, 2])], 1, 0.1, 1);
  await optimizer.close();
  expectClose(matrix.parameter.value.data, [0.995, 1.99, 2.985, 3.98], 1e-6);
});
