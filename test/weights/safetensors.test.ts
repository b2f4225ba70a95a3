import { readFileSync, truncateSync, writeFileSync } from 'node:fs';
import { open } from 'node:fs/promises';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { InputError } from '../../src/system/errors.js';
import { floats, integers } from '../../src/tensor/array.js';
import { readSafetensors, writeSafetensors } from '../../src/weights/safetensors.js';
import { scratchFolder } from '../scratch.js';
import { dtypesOf, expected, EXPECTED_DTYPES, fixture, valuesOf } from './weight-fixtures.js';

const scratch = scratchFolder();
const path = scratch('model.safetensors');

function writeRaw(header, data = Buffer.alloc(16)) {
  const json = Buffer.from(typeof header === 'string' ? header : JSON.stringify(header));
  const length = Buffer.alloc(8);
  length.writeBigUInt64LE(BigInt(json.length));
  writeFileSync(path, Buffer.concat([length, json, data]));
  return 8 + json.length;
}

const entry = (shape, start, end, dtype = 'F32') => ({ dtype, shape, data_offsets: [start, end] });

test('reads every type that Python wrote', async () => {
  const { tensors, metadata } = await readSafetensors(fixture('types.safetensors'));
  expect(valuesOf(tensors)).toEqual(expected.types);
  expect(dtypesOf(tensors)).toEqual(EXPECTED_DTYPES);
  expect(metadata).toEqual({ format: 'pt' });
});

test('keeps the special half floats', async () => {
  const halves = Uint16Array.of(0x7c00, 0xfc00, 0x7e00, 0x8000, 0x0001);
  writeRaw({ a: entry([5], 0, 10, 'F16') }, Buffer.from(halves.buffer));
  const { tensors } = await readSafetensors(path);
  expect([...tensors.get('a').data]).toEqual([Infinity, -Infinity, NaN, -0, 2 ** -24]);
});

test('writes an aligned file without gaps', async () => {
  const tensors = new Map([
    ['mask', { dtype: 'bool', shape: [1], data: Uint8Array.of(1) }],
    ['weight', floats([1], Float32Array.of(9, 1, 9).subarray(1, 2))],
    ['step', integers([], [2])],
  ]);
  await writeSafetensors(path, tensors, { format: 'pt' });
  const bytes = readFileSync(path);
  const start = 8 + Number(bytes.readBigUInt64LE());
  expect(start % 8).toBe(0);
  expect(JSON.parse(bytes.toString('utf8', 8, start))).toEqual({
    __metadata__: { format: 'pt' },
    step: entry([], 0, 8, 'I64'),
    weight: entry([1], 8, 12),
    mask: entry([1], 12, 13, 'BOOL'),
  });
  expect(bytes.toString('hex', start)).toBe('0200000000000000' + '0000803f' + '01');
});

test('reads back whatever it writes', async () => {
  const array = fc
    .oneof(
      fc.float32Array().map((data) => ({ dtype: 'float32', data })),
      fc.bigInt64Array().map((data) => ({ dtype: 'int64', data })),
      fc.int8Array().map((data) => ({ dtype: 'int8', data })),
    )
    .map((array) => ({ ...array, shape: [array.data.length] }));
  const name = fc.string({ unit: 'grapheme' }).map((text) => `layer.${text}`);
  const property = fc.asyncProperty(fc.array(fc.tuple(name, array)), async (entries) => {
    const tensors = new Map(entries);
    await writeSafetensors(path, tensors);
    expect(await readSafetensors(path)).toEqual({ tensors, metadata: {} });
  });
  await fc.assert(property, { seed: 1, numRuns: 25 });
});

test.skipIf(process.platform === 'win32')('reads past 4 GiB in a sparse file', async () => {
  const far = 2 ** 32 + 8;
  const start = writeRaw({ a: entry([1], far, far + 4) });
  const file = await open(path, 'r+');
  await file.write(new Uint8Array(Float32Array.of(2.5).buffer), 0, 4, start + far);
  await file.close();
  expect([...(await readSafetensors(path)).tensors.get('a').data]).toEqual([2.5]);
});

test('names a file that is cut off anywhere', async () => {
  const whole = readFileSync(fixture('types.safetensors'));
  writeFileSync(path, whole);
  for (const length of [whole.length - 1, 200, 8, 3]) {
    truncateSync(path, length);
    await expect(readSafetensors(path)).rejects.toThrow(`${path}: the file is cut off`);
  }
});

test.each([
  ['{"a":', /not a JSON table/],
  [{ a: entry([-1], 0, 4) }, /"a" lacks a valid/],
  [{ a: entry([3], 0, 8) }, /"a" has 8 bytes for F32 \[3\]/],
  [{ a: entry([2], 0, 8), b: entry([2], 4, 12) }, /"b" overlaps/],
  [{ a: entry([1], 0, 1, 'F8_E4M3') }, /unsupported type "F8_E4M3"/],
  [{ a: entry([2 ** 40], 0, 2 ** 42) }, /cut off/],
])('refuses the header %j', async (header, message) => {
  writeRaw(header);
  await expect(readSafetensors(path)).rejects.toThrow(message);
});

test.each([
  ['', /is empty/],
  ['version https://git-lfs.github.com/spec/v1\n', /git lfs pull/],
  ['<!doctype html><title>Sign in</title>', /not a valid safetensors file/],
])('explains a file that holds %j', async (text, message) => {
  writeFileSync(path, text);
  await expect(readSafetensors(path)).rejects.toThrow(message);
});

test('names a missing file', async () => {
  const missing = scratch('missing');
  await expect(readSafetensors(missing)).rejects.toEqual(
    new InputError(`${missing}: no such file or folder`, { cause: expect.anything() }),
  );
});
