import fc from 'fast-check';
import { expect, test } from 'vitest';
import { floats } from '../../src/tensor/array.js';
import { gradients } from '../../src/tensor/autodiff.js';
import { topologicalOrder } from '../../src/tensor/graph.js';
import { detach } from '../../src/tensor/ops/arithmetic.js';
import { linear } from '../../src/tensor/ops/matrix.js';
import { Random } from '../../src/tensor/random.js';
import { evaluate, Session } from '../../src/tensor/session.js';
import { input, noise } from '../../src/tensor/sources.js';

test('shapes that do not fit are refused while tracing', () => {
  expect(() => input('a', [2, 3]).add(input('b', [4]))).toThrow('[2, 3] and [4] do not fit');
  expect(() => input('a', ['n', 3]).matmul(input('b', [4, 2]))).toThrow('[?, 3] and [4, 2]');
  expect(() => gradients(input('a', [2]), [])).toThrow('A loss is a scalar');
});

test('a tensor that is used twice gets both gradients, and a detached one none', async () => {
  const [x, unused] = [input('x', [2]), input('unused', [3])];
  const [forX, forUnused] = gradients(x.mul(x).add(detach(x).mul(100)).sum(), [x, unused]);
  const results = await evaluate({ forX, forUnused }, { x: floats([2], [3, -4]) });
  expect([...results.forX.data]).toEqual([6, -8]);
  expect([...results.forUnused.data]).toEqual([0, 0, 0]);
});

test('frozen layers get no backward pass', () => {
  const weights = ['a', 'b', 'c'].map((name) => input(name, [4, 4]));
  const loss = weights.reduce((x, weight) => linear(x, weight), input('x', [2, 4])).sum();
  const products = (targets) =>
    topologicalOrder([loss, ...gradients(loss, targets)]).filter(
      ({ source }) => source.type === 'Gemm',
    ).length;
  expect(products(weights.slice(2))).toBe(3 + 1);
  expect(products(weights)).toBe(3 + 3 + 2);
});

test('one session takes any batch, and its noise follows the seed', async () => {
  const x = input('x', ['batch']);
  const session = await Session.compile({ y: x.add(noise(x.shape)) });
  const draw = async (size, seed) => [
    ...(await session.run({ x: floats([size]) }, { random: new Random(seed) })).y.data,
  ];
  expect(await draw(5, 1)).toHaveLength(5);
  expect(await draw(3, 1)).toEqual(await draw(3, 1));
  expect(await draw(3, 1)).not.toEqual(await draw(3, 2));
  await expect(session.run({}, { random: new Random(0) })).rejects.toThrow('"x" was not given');
  await session.close();
});

test('a deep graph needs no deep stack', () => {
  let x = input('x', []);
  for (let i = 0; i < 20_000; i++) x = x.add(1);
  expect(topologicalOrder([x])).toHaveLength(40_001);
});

test('a shuffle keeps every item', () => {
  const keepsItems = fc.property(fc.array(fc.integer()), fc.integer(), (items, seed) => {
    expect(new Random(seed).shuffled(items).sort()).toEqual(items.toSorted());
  });
  fc.assert(keepsItems, { seed: 1 });
});
