import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { convertDit } from '../../src/models/dit/convert.js';
import { MaskedDit } from '../../src/models/dit/masked.js';
import { DocFormer } from '../../src/models/docformer/encoder.js';
import { windowFeeds } from '../../src/models/docformer/inputs.js';
import { DocFormerPretrainer } from '../../src/models/docformer/pretrainer.js';
import { Dvae } from '../../src/models/dvae/dvae.js';
import { loadResNet } from '../../src/models/resnet/convert.js';
import { Backpropagation } from '../../src/nn/backpropagation.js';
import { indexCrossEntropy, totalOf } from '../../src/nn/losses.js';
import { RunningValue } from '../../src/nn/parameter.js';
import { batchOf, termsOf, traceLesson } from '../../src/tasks/pretrain/text-lessons.js';
import { floats, integers } from '../../src/tensor/array.js';
import { constant } from '../../src/tensor/sources.js';
import { assignWeights, shareWeights } from '../../src/weights/assign.js';
import { readWeights } from '../../src/weights/model-folder.js';
import { expectClose } from '../numbers.js';
import { tokenizer, waves } from './docformer-fixtures.js';

const FIXTURES = 'test/fixtures/pretraining';
const cases = JSON.parse(readFileSync(`${FIXTURES}/cases.json`, 'utf8'));

/** A case's tensors of one kind: `weight`, `gradient` or `term`. */
async function stored(name, kind) {
  const all = [...(await readWeights(`${FIXTURES}/${name}.safetensors`))];
  const own = all.filter(([key]) => key.startsWith(`${kind}.`));
  return new Map(own.map(([key, x]) => [key.slice(kind.length + 1), x]));
}

const learnt = (network) =>
  [...network.parameters()].filter(
    ([name, parameter]) => !(parameter instanceof RunningValue) && !name.startsWith('tokenizer.'),
  );

async function passOf(network, terms, batch = [{ feeds: {}, samples: 1 }]) {
  const parameters = learnt(network).map(([, parameter]) => parameter);
  const pass = await Backpropagation.compile(totalOf(terms), parameters, { terms, threads: 1 });
  return pass.run(batch).finally(() => pass.close());
}

/** `load` makes the network from a case's weights, and as well from its gradients. */
async function expectParity(name, load, trace, batch?) {
  const network = await load(await stored(name, 'weight'));
  const { terms, gradients } = await passOf(network, await trace(network), batch);
  const expected = await stored(name, 'term');
  expect(Object.keys(terms).sort()).toEqual([...expected.keys()].sort());
  for (const [term, { data }] of expected) expectClose([terms[term]], data, 1e-5, term);
  learnt(await load(await stored(name, 'gradient'))).forEach(([key, { value }], index) => {
    // Relative to the largest, as a mean over many pixels has tiny gradients.
    const scale = Math.max(...value.data.map(Math.abs), 1e-3);
    const [ours, theirs] = [gradients[index], value].map(({ data }) => data.map((x) => x / scale));
    expectClose(ours, theirs, 1e-3, key);
  });
}

const tokenizerFrom = (name) => (weights) => {
  const network = new Dvae(cases.tokenizers[name]);
  assignWeights(network, weights, name);
  return network;
};

test.each(['strided', 'patches'])("the %s tokenizer has PyTorch's losses and gradients", (name) =>
  expectParity(name, tokenizerFrom(name), (network) => {
    const pixels = constant(waves([2, network.architecture.channels, 16, 24]));
    const draws = constant(waves([2, 2, 3, 6]))
      .mul(0.49)
      .add(0.5);
    return network.losses(pixels, draws, constant(floats([], [0.7])), 0.1).terms;
  }),
);

test("masked image modelling has the loss and gradients of transformers' BEiT", async () => {
  const frozen = tokenizerFrom('patches')(await stored('patches', 'weight'));
  const load = (weights) => {
    const { backbone } = convertDit(weights, { heads: 2, layerNormEpsilon: 1e-6 }, 'dit');
    const network = new MaskedDit(backbone.architecture, frozen);
    shareWeights(network.backbone, backbone);
    network.maskToken.assign(weights.get('beit.embeddings.mask_token').data);
    for (const leaf of ['weight', 'bias']) {
      network.norm[leaf].assign(weights.get(`layernorm.${leaf}`).data);
      network.head[leaf].assign(weights.get(`lm_head.${leaf}`).data);
    }
    return network;
  };
  await expectParity('dit', load, (network) => {
    const given = [waves([2, 3, 12, 12]), waves([2, 1, 24, 24]), floats([2, 9], cases.mask.flat())];
    const { logits, codes } = network.forward(...given.map(constant));
    return { loss: indexCrossEntropy(logits, codes) };
  });
});

function pretrainerFrom(weights) {
  const network = new DocFormerPretrainer(new DocFormer(cases.docformer));
  const prefix = 'encoder.vision.resnet.';
  const renamed = new Map([...weights].map(([key, x]) => [key.replace(prefix, ''), x]));
  loadResNet(network.encoder.vision.resnet, renamed, 'docformer');
  for (const [key, parameter] of network.parameters())
    if (!key.startsWith(prefix)) parameter.assign(weights.get(key).data);
  return network;
}

const docFormerTerms = (network, objectives = ['mlm', 'ltr', 'tdi']) =>
  termsOf(traceLesson({ network, config: { architecture: cases.docformer, objectives } }));

const pictures = waves([3, 3, 90, 100]).data.map((x) => 2 * x);
const lessons = cases.windows.map(({ asked, answers, isMatched, ...window }, at) => {
  const pixels = floats([1, 3, 90, 100], pictures.subarray(27000 * at, 27000 * (at + 1)));
  const feeds = {
    ...windowFeeds({ ...window, pixels }, cases.docformer, tokenizer),
    asked: integers([asked.length], asked),
    answers: integers([asked.length], answers),
    matched: floats([], [Number(isMatched)]),
  };
  return { feeds, asked: asked.length, isMatched };
});

test("DocFormer's three tasks have PyTorch's losses and gradients, over a batch", () =>
  expectParity('docformer', pretrainerFrom, docFormerTerms, batchOf(lessons)));

test('a mismatched picture adds no reconstruction loss, and no gradient of one', async () => {
  const network = pretrainerFrom(await stored('docformer', 'weight'));
  const { mlm, ltr, tdi } = docFormerTerms(network);
  const only = { ltr, others: mlm.add(tdi).mul(0) };
  const [matched, mismatched] = lessons;
  const alone = await passOf(network, only, batchOf([mismatched]));
  expect(alone.loss).toBe(0);
  expect(alone.gradients.every(({ data }) => data.every((x) => x === 0))).toBe(true);
  const [without, beside] = [[matched], [matched, mismatched]].map(batchOf);
  const losses = [await passOf(network, only, without), await passOf(network, only, beside)];
  expect(losses[0].loss).toBeGreaterThan(0);
  expect(losses[1].loss).toBeCloseTo(losses[0].loss, 6);
});
