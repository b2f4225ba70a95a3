import { cpSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { docFormerInputs } from '../../src/models/docformer/inputs.js';
import {
  isNewInWarmStart,
  isTextEncoder,
  warmStart,
} from '../../src/models/docformer/warm-start.js';
import { InputError } from '../../src/system/errors.js';
import { floats } from '../../src/tensor/array.js';
import { gradients } from '../../src/tensor/autodiff.js';
import { evaluate } from '../../src/tensor/session.js';
import { locateModel } from '../../src/weights/locate.js';
import { readWeights } from '../../src/weights/model-folder.js';
import { writeSafetensors } from '../../src/weights/safetensors.js';
import { expectClose } from '../numbers.js';
import { scratchFolder } from '../scratch.js';
import { encode, feedsFor, FIXTURES, outputs } from './docformer-fixtures.js';

const scratch = scratchFolder();
const vision = await locateModel(`${FIXTURES}/resnet18.safetensors`);
const start = async (folder, options = {}) =>
  warmStart(await locateModel(folder), { profile: 'warm', seed: 0, ...options });

/** A copy of the tiny BERT, after `edit` has had its tensors and its folder. */
async function editedBert(name, edit) {
  const folder = scratch(name);
  cpSync(`${FIXTURES}/bert`, folder, { recursive: true });
  const weights = await readWeights(join(folder, 'model.safetensors'));
  edit(weights, folder);
  await writeSafetensors(join(folder, 'model.safetensors'), weights);
  return folder;
}

test.each([
  ['layoutlm', {}, { spatialTables: 'fine', geometryBias: false, vision: null }],
  ['layoutlm', { vision, changes: { geometryBias: true } }, { vision: { resnet: 'resnet18' } }],
  ['bert', { vision, changes: { wordFeatures: 3 } }, { spatialTables: 'coarse' }],
  ['bert', { changes: { spatialTables: 'fine' } }, { geometryBias: true }],
  ['bert', { vision, changes: { spatialAttention: false } }, { profile: 'warm' }],
])('untrained, it computes what %s does (%#)', async (name, options, architecture) => {
  const { network } = await start(`${FIXTURES}/${name}`, options);
  expect(network.architecture).toMatchObject(architecture);
  expectClose(await encode(network), outputs.get(name).data, 1e-5);
});

test('each term that starts at zero has a gradient', async () => {
  const { network } = await start(`${FIXTURES}/bert`, { vision, changes: { wordFeatures: 3 } });
  const { embeddings, layers } = network;
  const [{ text, visual, spatialQk }] = layers;
  const silent = [embeddings.spatial.dx, embeddings.geometry.joint, embeddings.features.weight];
  silent.push(text.relative, visual.qkv.weight, spatialQk.weight);
  const loss = network.forward(docFormerInputs(network.architecture)).slice(2, 0, 1).sum();
  const slopes = await evaluate({ ...gradients(loss, silent) }, feedsFor(network.architecture));
  for (const { data } of Object.values(slopes)) expect(Math.max(...data)).toBeGreaterThan(1e-6);
});

test.each(['warm', 'paper'])(
  'with %s, what is not new is the same at any seed',
  async (profile) => {
    const [first, second] = await Promise.all(
      [1, 2].map(async (seed) => {
        return (await start(`${FIXTURES}/layoutlm`, { vision, profile, seed })).network;
      }),
    );
    const loaded = [...first.parameters()].filter(
      ([x]) => !isNewInWarmStart(x, first.architecture),
    );
    const twins = second.parameters();
    for (const [name, { value }] of loaded) expect(value, name).toEqual(twins.get(name).value);
    // Words, their norm, five tables a modality, 12 tensors a layer, and 20 normed convolutions.
    expect(loaded).toHaveLength(profile === 'paper' ? 1 : 1 + 2 + 10 + 24 + 100);
  },
);

test('norms may have their old names, and the tokenizer may keep case', async () => {
  const folder = await editedBert('old', (weights, path) => {
    for (const [name, tensor] of [...weights]) {
      weights.delete(name);
      weights.set(
        name.replace('Norm.weight', 'Norm.gamma').replace('Norm.bias', 'Norm.beta'),
        tensor,
      );
    }
    writeFileSync(join(path, 'tokenizer_config.json'), '{"do_lower_case":false}');
  });
  const { network, tokenizer } = await start(folder);
  expect(tokenizer.lowerCase).toBe(false);
  expectClose(await encode(network), outputs.get('bert').data, 1e-5);
});

const KEY = 'encoder.layer.1.attention.self.key.bias';
test.each([
  ['missing', (weights) => weights.delete(`bert.${KEY}`), `${KEY} is missing`],
  ['misshapen', (weights) => weights.set(`bert.${KEY}`, floats([7])), `${KEY} has the shape [7]`],
  ['wordless', (_, folder) => rmSync(join(folder, 'vocab.txt')), 'vocab.txt: cannot read'],
  ['foreign', (_, folder) => writeFileSync(join(folder, 'vocab.txt'), 'a\n'), 'has no [CLS]'],
])('a %s encoder is refused by name', async (name, edit, message) => {
  const error = await start(await editedBert(name, edit)).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(InputError);
  expect(error.message).toContain(message);
});

test('a model of another kind is refused in either role', async () => {
  const other = await locateModel('test/fixtures/dit/beit');
  expect(isTextEncoder(other)).toBe(false);
  await expect(start(other.name)).rejects.toThrow('not a BERT or a LayoutLM');
  await expect(start(`${FIXTURES}/bert`, { vision: other })).rejects.toThrow('not a ResNet');
});
