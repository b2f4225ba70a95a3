import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { InputError } from '../../src/system/errors.js';
import { readPytorch } from '../../src/weights/pytorch.js';
import { scratchFolder } from '../scratch.js';
import { dtypesOf, expected, EXPECTED_DTYPES, fixture, valuesOf } from './weight-fixtures.js';

const path = scratchFolder()('model.pth');

describe.each(['zip', 'legacy'])('the %s kind', (kind) => {
  const read = (name) => readPytorch(fixture(`${name}.${kind}.pth`));
  const whole = readFileSync(fixture(`views.${kind}.pth`));

  test('gives every type', async () => {
    const tensors = await read('types');
    expect(valuesOf(tensors)).toEqual(expected.types);
    expect(dtypesOf(tensors)).toEqual(EXPECTED_DTYPES);
  });

  test('honours offsets and strides, keeps the order, and unties shared storages', async () => {
    const tensors = await read('views');
    expect(valuesOf(tensors)).toEqual(expected.views);
    expect([...tensors.keys()]).toEqual(Object.keys(expected.views));
    expect(tensors.get('tied').data.buffer).not.toBe(tensors.get('whole').data.buffer);
  });

  test('finds the weights among training state, and runs none of it', async () => {
    expect(valuesOf(await read('training'))).toEqual(expected.model);
    expect(existsSync('pickle-was-run')).toBe(false);
  });

  test('names the tensors of a pickled module', async () => {
    expect(valuesOf(await read('whole-module'))).toEqual(expected.model);
  });

  test('says when the file is cut off', async () => {
    for (const length of [40, 300, whole.length - 1]) {
      writeFileSync(path, whole.subarray(0, length));
      await expect(readPytorch(path)).rejects.toThrow(`${path}: the file is cut off`);
    }
  });

  test('fails only with a one-line InputError, whichever bytes change', async () => {
    const change = fc.tuple(fc.nat(whole.length - 1), fc.nat(255));
    const property = fc.asyncProperty(fc.array(change, { maxLength: 3 }), async (changes) => {
      const bytes = Buffer.from(whole);
      for (const [position, byte] of changes) bytes[position] = byte;
      writeFileSync(path, bytes);
      await readPytorch(path).catch((error) => {
        expect(error).toBeInstanceOf(InputError);
        expect(error.message).toMatch(/^\S+model\.pth: [^\n]+$/);
      });
    });
    await fc.assert(property, { seed: 1, numRuns: 200, unbiased: true });
  });
});

test('reads a compressed ZIP64 file with another top folder', async () => {
  expect(valuesOf(await readPytorch(fixture('views.repacked.pth')))).toEqual(expected.views);
});

test.each(['module', 'state-dict', 'own-name'])('finds the weights in under-%s', async (key) => {
  expect(valuesOf(await readPytorch(fixture(`under-${key}.pth`)))).toEqual(expected.model);
});

test('refuses a view that leaves its storage', async () => {
  const text = readFileSync(fixture('views.legacy.pth'), 'latin1');
  // The offset of `block[1]`, 12, follows the reference to its storage.
  writeFileSync(path, text.replace('QK\x0c', 'QK\x0d'), 'latin1');
  await expect(readPytorch(path)).rejects.toThrow('"offset" reaches outside its storage');
});

test.each([
  ['vast.pth', /claim to hold 4398046511104 bytes/],
  ['cycle.pth', /nest too deeply/],
  ['sparse.pth', /"weight", which is sparse/],
  ['complex.pth', /ComplexFloatStorage/],
  ['two-models.pth', /several models \("student", "teacher"\)/],
  ['no-tensors.pth', /no named tensors/],
  ['types.safetensors', /not a PyTorch file/],
])('refuses %s', async (name, message) => {
  await expect(readPytorch(fixture(name))).rejects.toThrow(message);
});
