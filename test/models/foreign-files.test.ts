import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { RVL_CDIP_LABELS } from '../../src/datasets/rvl-cdip.js';
import { openDocument } from '../../src/documents/open.js';
import { resample } from '../../src/documents/resample.js';
import { analyze } from '../../src/index.js';
import { loadClassifier } from '../../src/tasks/classify/model.js';
import { floats } from '../../src/tensor/array.js';
import { locateModel } from '../../src/weights/locate.js';
import { readWeights } from '../../src/weights/model-folder.js';
import { readSafetensors, writeSafetensors } from '../../src/weights/safetensors.js';
import { scratchFolder } from '../scratch.js';

const scratch = scratchFolder();
const fixture = (name) => `test/fixtures/dit/${name}`;
const scores = JSON.parse(readFileSync(fixture('scores.json'), 'utf8'));
const LABELS = { 'authors.pth': RVL_CDIP_LABELS, timm: ['LABEL_0', 'LABEL_1', 'LABEL_2'] };
const cases = Object.entries(scores).flatMap(([model, files]) =>
  Object.keys(files).map((file) => [model, file]),
);

test.each(cases)(
  '%s gives the class and score of its Python library for %s',
  async (model, file) => {
    const expected = scores[model][file];
    const best = Math.max(...expected);
    const { pages } = await analyze(fixture(file), {
      models: [fixture(model)],
      only: ['class'],
      precision: 'fp32',
    });
    const labels = LABELS[model] ?? ['letter', 'form', 'scientific report'];
    expect(pages[0].class).toEqual({
      label: labels[expected.indexOf(best)],
      score: expect.closeTo(best, 4),
    });
  },
);

test('resampling gives the bytes of Pillow', async () => {
  const document = await openDocument(fixture('picture.png'));
  const picture = await (await document.page(1)).render({ longSide: 1000 });
  const { tensors } = await readSafetensors(fixture('resized.safetensors'));
  expect(tensors.size).toBe(6);
  for (const [name, { data }] of tensors) {
    const [filter, width, height] = name.split(' ');
    expect([...resample(picture, { width: +width, height: +height }, filter).data], name).toEqual([
      ...data,
    ]);
  }
});

let copies = 0;
async function loadEdited(editWeights, changes = {}) {
  const folder = scratch(`model${copies++}`);
  cpSync(fixture('beit'), folder, { recursive: true });
  const weights = await readWeights(`${folder}/model.safetensors`);
  editWeights(weights);
  await writeSafetensors(`${folder}/model.safetensors`, weights);
  const config = JSON.parse(readFileSync(`${folder}/config.json`, 'utf8'));
  writeFileSync(`${folder}/config.json`, JSON.stringify({ ...config, ...changes }));
  return loadClassifier(await locateModel(folder));
}

const KEY = 'beit.encoder.layer.1.attention.attention.key.weight';

test.each([
  KEY,
  'classifier.weight',
  'beit.pooler.layernorm.bias',
  'beit.encoder.layer.1.lambda_2',
])('a missing %s is named', async (name) => {
  await expect(loadEdited((weights) => weights.delete(name))).rejects.toThrow(
    `the tensor ${name} is missing`,
  );
});

test('a misshapen tensor is named, with both shapes', async () => {
  const loading = loadEdited((weights) => weights.set(KEY, floats([8, 32])));
  await expect(loading).rejects.toThrow(`${KEY} has the shape [8, 32], not [16, 16]`);
});

test('a part that DiT lacks is refused, not dropped', async () => {
  const name = 'beit.encoder.relative_position_bias.relative_position_bias_table';
  await expect(loadEdited((weights) => weights.set(name, floats([52, 2])))).rejects.toThrow(
    `${name} has no place`,
  );
  await expect(loadEdited(() => {}, { hidden_act: 'relu' })).rejects.toThrow(
    'its activation is relu',
  );
});

test('a pre-trained file gives a backbone with no classes', async () => {
  const toPretrained = (weights) => {
    for (const name of weights.keys()) if (/classifier|pooler/.test(name)) weights.delete(name);
    weights
      .set('lm_head.weight', floats([8, 16]))
      .set('beit.embeddings.mask_token', floats([1, 1, 16]));
  };
  const { config, network } = await loadEdited(toPretrained, {
    architectures: ['BeitForMaskedImageModeling'],
  });
  expect(config.labels).toEqual([]);
  expect(new Set(network.norm.weight.value.data)).toEqual(new Set([1]));
  const folder = scratch(`model${copies - 1}`);
  await expect(analyze(fixture('picture.png'), { models: [folder] })).rejects.toThrow(
    'it has no classes yet',
  );
});

test('a model from a later format, or a name that is nothing, gets a message', async () => {
  await expect(loadEdited(() => {}, { formatVersion: 99 })).rejects.toThrow(
    'saved by a newer Pagewise',
  );
  await expect(locateModel('test/mistyped')).rejects.toThrow('no such file or folder');
});
