import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { binaryCrossEntropy, crossEntropy } from '../../src/nn/losses.js';
import { floats } from '../../src/tensor/array.js';
import { gradients } from '../../src/tensor/autodiff.js';
import {
  abs,
  exp,
  gelu,
  log,
  logSoftmax,
  relu,
  sigmoid,
  softmax,
  sqrt,
} from '../../src/tensor/ops/activation.js';
import { greater } from '../../src/tensor/ops/arithmetic.js';
import { selfAttention } from '../../src/tensor/ops/attention.js';
import { biasedAttention } from '../../src/tensor/ops/biased-attention.js';
import { addAtColumns, takeColumns } from '../../src/tensor/ops/elements.js';
import {
  conv2d,
  convTranspose2d,
  maxPool,
  resizeBicubic,
  subsample,
  upsampleNearest,
} from '../../src/tensor/ops/image.js';
import { gather, range } from '../../src/tensor/ops/indexing.js';
import { concat, pad } from '../../src/tensor/ops/layout.js';
import { linear } from '../../src/tensor/ops/matrix.js';
import { layerNorm } from '../../src/tensor/ops/normalization.js';
import { overlappingMaxPool } from '../../src/tensor/ops/pooling.js';
import { max } from '../../src/tensor/ops/reduction.js';
import { roiAlign } from '../../src/tensor/ops/roi-align.js';
import { Random } from '../../src/tensor/random.js';
import { evaluate, Session } from '../../src/tensor/session.js';
import { constant, input, integerList } from '../../src/tensor/sources.js';
import { expectClose } from '../numbers.js';

const expected = JSON.parse(readFileSync('test/fixtures/operations.json', 'utf8'));

const BOXES = constant(
  floats(
    [5, 4],
    [
      [1, 2, 9, 7],
      [-3, -4, 30, 11],
      [40, 40, 50, 50],
      [4.2, 3, 4.6, 9],
      [5, 5, 5, 5],
    ].flat(),
  ),
);

const OPERATIONS = {
  add: (a, b) => a.add(b),
  sub: (a, b) => a.sub(b),
  mul: (a, b) => a.mul(b),
  div: (a, b) => a.div(b.mul(b).add(1)),
  greater,
  exp,
  gelu,
  relu,
  softmax: (x) => softmax(x, 1),
  logSoftmax,
  sum: (x) => x.sum([0, 2]),
  mean: (x) => x.mean([0, -1], true),
  max: (x) => max(x, [1]),
  reshape: (x) => x.reshape([-1, 6]),
  permute: (x) => x.permute([2, 0, 1]),
  expand: (x) => x.expand([2, 3, 4]),
  slice: (x) => x.slice(1, 1, 4),
  pad: (x) => pad(x, 1, 1, 2),
  concat: (...parts) => concat(parts, 1),
  matmul: (a, b) => a.matmul(b),
  linear,
  layerNorm: (x, weight, bias) => layerNorm(x, weight, bias, 1e-5),
  selfAttention: (qkv) => selfAttention(qkv, 2),
  conv2d: (x, weight, bias) => conv2d(x, weight, bias, { padding: 1 }),
  stridedConv2d: (x, weight, bias) => conv2d(x, weight, bias, { stride: 2, padding: 1 }),
  resizeBicubic: (x) => resizeBicubic(x, 7, 3),
  crossEntropy: (x, targets) => crossEntropy(x, softmax(targets), 0.1),
  log: (x) => log(x.mul(x).add(1)),
  sqrt: (x) => sqrt(x.mul(x).add(1)),
  abs,
  sigmoid,
  binaryCrossEntropy: (x, targets) => binaryCrossEntropy(x, sigmoid(targets)),
  gather: (x) => gather(x, integerList([2, 0, 2])),
  // The ramp parts equal values, at which there is no gradient.
  maxPool: (x) => maxPool(x.add(range(24).reshape([4, 6]).div(37))),
  upsampleNearest,
  subsample,
  roiAlign: (x) => roiAlign(x, BOXES, { bins: 3, stride: 2 }),
  roiAlignByMatrices: (x) => roiAlign(x, BOXES, { bins: 3, stride: 2, byMatrices: true }),
  overlappingMaxPool: (x) => overlappingMaxPool(x.add(range(20).reshape([4, 5]).div(10))),
  takeColumns: (x) => takeColumns(x, integerList([2, 0, 2])),
  addAtColumns: (x, values) => addAtColumns(x, integerList([2, 0, 2]), values),
  biasedAttention: (q, k, v, bias) => biasedAttention(q, k, v, { bias }),
  maskedAttention: (q, k, v, bias) => biasedAttention(q, k, v, { bias, mask: range(3) }),
  convTranspose2d,
};
const WITHOUT_GRADIENT = ['greater', 'max'];
/** The axes of the first input that may be left to run time, where that is not just the first. */
const OPEN_AXES = {
  conv2d: [0, 2, 3],
  convTranspose2d: [0, 2, 3],
  stridedConv2d: [0, 2, 3],
  selfAttention: [0, 1],
  resizeBicubic: [],
  maxPool: [0, 1],
  upsampleNearest: [2, 3],
  subsample: [2, 3],
  roiAlign: [2, 3],
  roiAlignByMatrices: [2, 3],
  overlappingMaxPool: [0, 1],
  biasedAttention: [1],
  maskedAttention: [1],
};
const STEP = 1 / 128;

test('every operation has a reference', () => {
  expect(Object.keys(OPERATIONS)).toEqual(Object.keys(expected));
});

describe.each(['fixed', 'run-time'])('with %s sizes', (sizes) => {
  function trace(name) {
    const open = sizes === 'fixed' ? [] : (OPEN_AXES[name] ?? [0]);
    const arrays = expected[name].inputs.map(({ shape, data }) => floats(shape, data));
    const inputs = arrays.map(({ shape }, i) =>
      input(
        `x${i}`,
        shape.map((size, axis) => (i === 0 && open.includes(axis) ? `n${axis}` : size)),
      ),
    );
    const feeds = Object.fromEntries(arrays.map((array, i) => [`x${i}`, array]));
    return { arrays, inputs, feeds, result: OPERATIONS[name](...inputs) };
  }

  test.each(Object.keys(OPERATIONS))('%s agrees with PyTorch, fused or not', async (name) => {
    const { feeds, result } = trace(name);
    for (const options of [{}, { substitute: () => undefined }]) {
      const actual = (await evaluate({ result }, feeds, options)).result;
      expect(actual.shape).toEqual(expected[name].result.shape);
      expectClose(actual.data, expected[name].result.data, 1e-5);
    }
  });

  const differentiable = Object.keys(OPERATIONS).filter((name) => !WITHOUT_GRADIENT.includes(name));
  test.each(differentiable)('the gradient of %s agrees with finite differences', async (name) => {
    const { arrays, inputs, feeds, result } = trace(name);
    const random = new Random(name);
    const { shape, data } = expected[name].result;
    const loss = result
      .mul(
        constant(
          floats(
            shape,
            data.map(() => random.uniform(-1, 1)),
          ),
        ),
      )
      .sum();
    const slopes = await evaluate({ ...gradients(loss, inputs) }, feeds);
    const session = await Session.compile({ loss }, { threads: 1 });
    for (const [index, array] of arrays.entries()) {
      const differences = [];
      for (const [at, value] of array.data.entries()) {
        const losses = [];
        for (const moved of [value + STEP, value - STEP]) {
          array.data[at] = moved;
          losses.push((await session.run(feeds)).loss.data[0]);
        }
        array.data[at] = value;
        differences.push((losses[0] - losses[1]) / (2 * STEP));
      }
      expect(slopes[index].shape).toEqual(array.shape);
      expectClose(slopes[index].data, differences, 2e-3, `the gradient of input ${index}`);
    }
    await session.close();
  });
});
