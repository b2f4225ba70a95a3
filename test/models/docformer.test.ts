import { describe, expect, test } from 'vitest';
import {
  DOCFORMER_PRESETS,
  docFormerArchitectureSchema,
} from '../../src/models/docformer/architecture.js';
import { DocFormer } from '../../src/models/docformer/encoder.js';
import {
  docFormerInputs,
  roomForPieces,
  toGrid,
  visionPixels,
  windowFeeds,
} from '../../src/models/docformer/inputs.js';
import { loadResNet } from '../../src/models/resnet/convert.js';
import { Backpropagation } from '../../src/nn/backpropagation.js';
import { Dropout } from '../../src/nn/dropout.js';
import { RunningValue } from '../../src/nn/parameter.js';
import { floats } from '../../src/tensor/array.js';
import { Random } from '../../src/tensor/random.js';
import { evaluate } from '../../src/tensor/session.js';
import { constant } from '../../src/tensor/sources.js';
import { readWeights } from '../../src/weights/model-folder.js';
import { expectClose } from '../numbers.js';
import { cases, encode, feedsFor, FIXTURES, tokenizer, waves } from './docformer-fixtures.js';

const readCase = (name) => readWeights(`${FIXTURES}/${name}.safetensors`);

/** The reference's weights, or its gradients and the running values after its step, as a network. */
async function load(name, kind = 'weight') {
  const stored = await readCase(name);
  const network = new DocFormer(cases.architectures[name]);
  if (network.vision) {
    const prefix = `${kind}.vision.resnet.`;
    const renamed = [...stored].map(([key, x]) => [key.replace(prefix, ''), x]);
    loadResNet(network.vision.resnet, new Map(renamed), name);
  }
  for (const [key, parameter] of network.parameters()) {
    if (key.startsWith('vision.resnet.')) continue;
    const { data } = stored.get(`${kind}.${key}`);
    const rows = stored.get(`rows.${key}`)?.data ?? [0];
    const [whole, length] = [floats(parameter.dims).data, data.length / rows.length];
    rows.forEach((row, i) => whole.set(data.subarray(i * length, (i + 1) * length), row * length));
    parameter.assign(whole);
  }
  return network;
}

const trace = (network) =>
  network.inTraining(() => network.forward(docFormerInputs(network.architecture)));

describe.each(Object.keys(cases.architectures))('the %s case', (name) => {
  test('gives the outputs of PyTorch, fused or not, and with no pieces', async () => {
    const [network, expected] = [await load(name), await readCase(name)];
    for (const options of [{}, { substitute: () => undefined }]) {
      expectClose(await encode(network, undefined, options), expected.get('output').data, 1e-5);
    }
    expectClose(await encode(network, 0), expected.get('emptyOutput').data, 1e-5);
  });

  test('gives every gradient and running value of PyTorch', async () => {
    const network = await load(name);
    const feeds = feedsFor(network.architecture);
    const direction = constant(waves([1, feeds.tokens.shape[0], network.architecture.width]));
    const loss = trace(network).mul(direction).sum();
    const learnt = [...network.parameters().values()].filter((p) => !(p instanceof RunningValue));
    const { statistics } = network;
    const backpropagation = await Backpropagation.compile(loss, learnt, { statistics, threads: 1 });
    const { gradients } = await backpropagation.run([{ feeds, samples: 1 }]);
    await backpropagation.close();
    const expected = (await load(name, 'gradient')).parameters();
    for (const [key, parameter] of network.parameters()) {
      const actual = gradients[learnt.indexOf(parameter)] ?? parameter.value;
      expectClose(actual.data, expected.get(key).value.data, 1e-4, key);
    }
  });
});

test('the presets are valid, and base has its specified number of weights', () => {
  for (const preset of DOCFORMER_PRESETS.values()) {
    expect(docFormerArchitectureSchema.parse(preset)).toEqual(preset);
  }
  expect(new DocFormer(DOCFORMER_PRESETS.get('docformer-base')).parameterCount()).toBe(182_516_032);
});

test('frozen, the visual branch computes in training what it does outside', async () => {
  const network = await load('paper');
  trace(network);
  network.freezeVision();
  const { output } = await evaluate({ output: trace(network) }, feedsFor(network.architecture));
  expect(network.statistics).toEqual([]);
  expectClose(output.data, await encode(network), 1e-6);
});

test.each([
  [0.3, 0],
  [0, 0.3],
])('dropout of %d and %d acts only in training, and a seed repeats it', async (...rates) => {
  const network = await load('warm');
  const plain = await encode(network);
  network.setDropout(...rates);
  const run = async (seed) => {
    const options = { random: new Random(seed) };
    const feeds = feedsFor(network.architecture);
    return (await evaluate({ output: trace(network) }, feeds, options)).output.data;
  };
  expect(await run(1)).toEqual(await run(1));
  expect(await run(1)).not.toEqual(await run(2));
  expect(await encode(network)).toEqual(plain);
});

test('dropout keeps the mean', async () => {
  const dropout = new Dropout(0.25);
  const mean = dropout.inTraining(() => dropout.mask([100, 100])).mean();
  expectClose((await evaluate({ mean }, {}, { random: new Random(0) })).mean.data, [1], 0.02);
});

test.each([
  ['warm', 510],
  ['paper', 511],
])('a %s window holds %d pieces and no more', async (name, room) => {
  const network = await load(name);
  const { architecture } = network;
  const feeds = (count) => {
    const [pieces, boxes] = [5, [1, 2, 3, 4]].map((value) => Array(count).fill(value));
    return windowFeeds({ pieces, boxes, pixels: waves([1, 3, 90, 100]) }, architecture, tokenizer);
  };
  expect(roomForPieces(architecture)).toBe(room);
  const traced = network.forward(docFormerInputs(architecture));
  expect((await evaluate({ traced }, feeds(room))).traced.shape).toEqual([1, 512, 8]);
  expect(() => feeds(room + 1)).toThrow(`up to ${room} pieces`);
});

test('boxes on the grid are truncated, clamped and ordered', () => {
  const page = { width: 300, height: 600 };
  expect(toGrid([1, 1, 200, 300], page)).toEqual([3, 1, 666, 500]);
  expect(toGrid([400, 300, -5, NaN], page)).toEqual([0, 0, 1000, 500]);
});

test('a grey page is stretched to three normalised channels', () => {
  const raster = { width: 7, height: 5, channels: 1, data: new Uint8Array(35).fill(255) };
  const { shape, data } = visionPixels(raster, cases.architectures.paper);
  expect(shape).toEqual([1, 3, 90, 100]);
  expectClose([data[0], data.at(-1)], [0.515 / 0.229, 0.594 / 0.225], 1e-6);
});
