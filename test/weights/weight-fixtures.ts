import { readFileSync } from 'node:fs';
import { join } from 'node:path';

/** Files written by reference/weight_files.py. */
export const fixture = (name) => join(import.meta.dirname, '../fixtures/weight-files', name);

export const expected = JSON.parse(readFileSync(fixture('expected.json'), 'utf8'));

export const EXPECTED_DTYPES = {
  float32: 'float32',
  float16: 'float32',
  bfloat16: 'float32',
  float64: 'float32',
  int64: 'int64',
  int32: 'int32',
  int16: 'int32',
  int8: 'int8',
  uint8: 'uint8',
  bool: 'bool',
  scalar: 'int64',
  empty: 'float32',
};

const mapValues = (tensors, change) =>
  Object.fromEntries([...tensors].map(([name, array]) => [name, change(array)]));

export const valuesOf = (tensors) =>
  mapValues(tensors, ({ shape, data }) => ({ shape, values: Array.from(data, Number) }));

export const dtypesOf = (tensors) => mapValues(tensors, ({ dtype }) => dtype);
