// Kleister: each line of `in.tsv` names a PDF, and the same line of `expected.tsv` has its values.
import { createReadStream } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { causeOf, InputError } from '../../system/errors.js';
import { readText } from '../../system/files.js';
import type { ImageFinder } from '../objects/images.js';
import { splitOfFolder } from '../objects/splits.js';
import { linesOf } from '../rows.js';
import { type FieldRow, valuesOf } from './field-values.js';
import type { EntityFormat, StatedDocument } from './format.js';

const EXPECTED = 'expected.tsv';
const INPUTS = ['in.tsv', 'in.tsv.xz'];

/** The values' file, for a path that names its list of documents. Any other path is left as it is. */
export function labelsBeside(path: string): string {
  return INPUTS.includes(basename(path)) ? join(dirname(path), EXPECTED) : path;
}

function inputOf(file: string, images: ImageFinder): string | undefined {
  const name = INPUTS.find((name) => images.list(dirname(file)).files.includes(name));
  return name && join(dirname(file), name);
}

async function unpack(path: string): Promise<string> {
  const { XzReadableStream } = (await import('xz-decompress')).default;
  try {
    return await text(new XzReadableStream(Readable.toWeb(createReadStream(path))));
  } catch (error) {
    throw new InputError(`${path} cannot be unpacked (${causeOf(error)}): copy it again`);
  }
}

/** A document with no values has an empty line, so only the last line's end is dropped. */
const rowsOf = (text: string): string[] => linesOf(text.replace(/\r?\n$/, ''));

function valuesIn(row: string, line: number): Pick<StatedDocument, 'values' | 'fault'> {
  const fields: FieldRow[] = [];
  for (const pair of row.match(/\S+/g) ?? []) {
    const [, field, value] = /^([^=]+)=(.*)$/.exec(pair) ?? [];
    if (!field) return { fault: `line ${line}: "${pair}" is not key=value: mend or remove it` };
    fields.push([field, value.replaceAll('_', ' ')]);
  }
  return { values: valuesOf(fields) };
}

export const kleister: EntityFormat = {
  name: 'Kleister',
  hasFilePerDocument: false,
  matches: (_, file, images) => basename(file) === EXPECTED && inputOf(file, images) !== undefined,

  async read(file, { images }) {
    const input = inputOf(file, images) ?? INPUTS[0];
    const listed = await (input.endsWith('.xz') ? unpack(input) : readText(input));
    // The texts in the other columns may hold a bare carriage return.
    const names = listed
      .trimEnd()
      .split('\n')
      .map((row) => row.split('\t', 1)[0].trim());
    const rows = rowsOf(await readText(file));
    if (rows.length < names.length || rows.slice(names.length).some((row) => row.trim())) {
      throw new InputError(
        `it has ${rows.length} lines, and ${input} has ${names.length}: give each document one line in both`,
      );
    }
    const split = splitOfFolder(basename(resolve(file, '..')));
    const documents = names.map((name, index) => ({
      file,
      image: images.named(file, `documents/${name}`),
      split,
      ...valuesIn(rows[index], index + 1),
    }));
    return { documents };
  },
};
