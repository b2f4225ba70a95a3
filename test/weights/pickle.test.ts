import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { InputError } from '../../src/system/errors.js';
import { PickleCutOff, PyObject, readPickle } from '../../src/weights/pickle.js';
import { fixture } from './weight-fixtures.js';

const read = (text) => readPickle(Buffer.from(text, 'latin1')).value;

/** The simplest spelling of a value, as Latin-1 text. */
function spell(value) {
  const packed = (size, write) => {
    const bytes = Buffer.alloc(size);
    write(bytes);
    return bytes.toString('latin1');
  };
  if (value === null) return 'N';
  if (typeof value === 'boolean') return value ? '\x88' : '\x89';
  if (typeof value === 'number') return 'G' + packed(8, (bytes) => bytes.writeDoubleBE(value));
  if (typeof value === 'bigint') return '\x8a\x08' + packed(8, (b) => b.writeBigInt64LE(value));
  if (Array.isArray(value)) return `](${value.map(spell).join('')}e`;
  if (value instanceof Map) return `}(${[...value].flat().map(spell).join('')}u`;
  const text = Buffer.from(value).toString('latin1');
  return 'X' + packed(4, (bytes) => bytes.writeUInt32LE(text.length)) + text;
}

const { value: values } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 3 },
    fc.constantFrom(null, true, false),
    fc.double(),
    fc.bigInt(-(2n ** 63n), -(2n ** 54n)),
    fc.string({ unit: 'grapheme' }),
    fc.array(tie('value'), { maxLength: 4 }),
    fc.array(fc.tuple(fc.string(), tie('value')), { maxLength: 4 }).map((pairs) => new Map(pairs)),
  ),
}));

test.each([1, 2, 3, 4, 5])("reads Python's protocol %i, and keeps a call as data", (protocol) => {
  const bytes = readFileSync(fixture(`protocol-${protocol}.pickle`));
  const { value, end } = readPickle(bytes);
  expect(end).toBe(bytes.length);
  expect(value.get('integers')).toEqual([0, 255, 256, 65536, -1, 2 ** 31, -(2 ** 40), 2n ** 70n]);
  expect(value.get('others')).toEqual([
    null,
    true,
    false,
    -0.125,
    'Größe',
    [],
    [1],
    [1, 2],
    [1, 2, 3],
  ]);
  expect(value.get('shared')[0]).toBe(value.get('shared')[1]);
  const command = value.get('command');
  expect(command).toBeInstanceOf(PyObject);
  expect([command.name, command.args]).toEqual(['posix.system', ['touch pickle-was-run']]);
});

test('reads any nesting of plain values, and knows when one is cut off', () => {
  const property = fc.property(values, fc.nat(), (value, cut) => {
    const text = `${spell(value)}.`;
    expect(read(text)).toEqual(value);
    expect(() => read(text.slice(0, cut % text.length))).toThrow(PickleCutOff);
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});

test('fails only with a one-line InputError, whatever the bytes', () => {
  const opcodes = [...'(.012NKMJILGUXTCB)]}ctldRoiQhjqraesub\n\x00\x01'].map((c) =>
    c.charCodeAt(0),
  );
  const byte = fc.oneof(fc.constantFrom(...opcodes), fc.integer({ min: 0x80, max: 0x98 }));
  const property = fc.property(fc.array(byte, { maxLength: 30, size: 'max' }), (bytes) => {
    try {
      readPickle(Buffer.from([...Buffer.from('}](NN'), ...bytes]));
    } catch (error) {
      expect(error).toBeInstanceOf(InputError);
      expect(error.message).not.toContain('\n');
    }
  });
  fc.assert(property, { seed: 1, numRuns: 3000 });
});

test('refuses lengths and loops that would fill memory', () => {
  expect(() => read('\x8e\xff\xff\xff\xff\xff\xff\xff\x7f.')).toThrow(PickleCutOff);
  expect(() => read(`\x8b\x00\x20\x00\x00${'\x01'.repeat(0x2000)}.`)).toThrow(/long integer/);
  expect(() => read(`${'N'.repeat(4_000_001)}.`)).toThrow(/over 4000000 instructions/);
});
