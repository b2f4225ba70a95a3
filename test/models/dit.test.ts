import { expect, test } from 'vitest';
import { DIT_PRESETS } from '../../src/models/dit/architecture.js';
import { DitClassifier } from '../../src/models/dit/classifier.js';
import { AdamW, clippingScale, globalNorm } from '../../src/nn/adamw.js';
import { Backpropagation } from '../../src/nn/backpropagation.js';
import { crossEntropy, oneHot } from '../../src/nn/losses.js';
import { loadClassifier } from '../../src/tasks/classify/model.js';
import { floats } from '../../src/tensor/array.js';
import { Session } from '../../src/tensor/session.js';
import { input } from '../../src/tensor/sources.js';
import { locateModel } from '../../src/weights/locate.js';
import { readWeights } from '../../src/weights/model-folder.js';
import { expectClose } from '../numbers.js';

const load = async (name) =>
  (await loadClassifier(await locateModel(`test/fixtures/dit/${name}`))).network;
const reference = await readWeights('test/fixtures/dit/training.safetensors');

test.each([
  ['dit-base', 85_806_336, 85_820_176],
  ['dit-large', 303_324_160, 303_342_608],
])('%s has the published number of parameters', (name, backbone, classifier) => {
  const network = new DitClassifier(DIT_PRESETS.get(name), 16);
  expect([network.backbone.parameterCount(), network.parameterCount()]).toEqual([
    backbone,
    classifier,
  ]);
});

test('one graph gives the logits of PyTorch at any batch and size', async () => {
  const network = await load('beit');
  const session = await Session.compile({
    logits: network.forward(input('pixels', ['batch', 3, 'height', 'width'])),
  });
  for (const [pixels, logits] of [
    ['pixels', 'logits'],
    ['largePixels', 'largeLogits'],
  ]) {
    const actual = await session.run({ pixels: reference.get(pixels) });
    expectClose(actual.logits.data, reference.get(logits).data, 1e-4, logits);
  }
  await session.close();
});

test.each([[[4]], [[3, 1]]])(
  'gradients and three AdamW steps agree with PyTorch, in parts of %j',
  async (parts) => {
    const network = await load('beit');
    const trainables = network.trainables({ layerDecay: 0.75, weightDecay: 0.05, frozenBlocks: 0 });
    expect(trainables).toHaveLength(network.parameters().size);
    const expectParameters = async (folder, arrays) => {
      const wanted = (await load(folder)).parameters();
      trainables.forEach(({ name }, i) =>
        expectClose(arrays[i].data, wanted.get(name).value.data, 1e-4, name),
      );
    };
    const logits = network.forward(input('pixels', ['batch', 3, 32, 32]));
    const loss = crossEntropy(logits, input('targets', ['batch', 3]), 0.1);
    const backpropagation = await Backpropagation.compile(
      loss,
      trainables.map(({ parameter }) => parameter),
    );
    const batch = parts.map((samples, index) => {
      const [start, end] = [index * parts[0], index * parts[0] + samples];
      const pixels = floats(
        [samples, 3, 32, 32],
        reference.get('pixels').data.slice(start * 3072, end * 3072),
      );
      return { samples, feeds: { pixels, targets: oneHot([0, 2, 1, 2].slice(start, end), 3) } };
    });

    const optimizer = new AdamW(trainables);
    const losses = [];
    for (const step of [1, 2, 3]) {
      const { loss, gradients } = await backpropagation.run(batch);
      losses.push(loss);
      if (step === 1) await expectParameters('beit-gradients', gradients);
      optimizer.update(gradients, step, 0.01, clippingScale(globalNorm(gradients), 1));
    }
    await backpropagation.close();
    expectClose(losses, reference.get('losses').data, 1e-4, 'losses');
    await expectParameters(
      'beit-trained',
      trainables.map(({ parameter }) => parameter.value),
    );
  },
);

test('freezing a block also freezes all below it', async () => {
  const trainables = (await load('beit')).trainables({
    layerDecay: 1,
    weightDecay: 0,
    frozenBlocks: 1,
  });
  const parts = new Set(trainables.map(({ name }) => /^(backbone\.\w+(\.\d)?|\w+)/.exec(name)[0]));
  expect([...parts]).toEqual(['backbone.blocks.1', 'norm', 'head']);
});
