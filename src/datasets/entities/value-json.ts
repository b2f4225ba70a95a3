// Value tables as JSON: an array of rows or of documents, or an object from files to their fields.
import { z } from 'zod';
import { DOCUMENT_EXTENSION } from '../../documents/walk.js';
import { parseWith, readJson } from '../../system/files.js';
import { fieldsOf, isRecord, type Json, recordSchema, rowsOfValue } from './field-values.js';
import type { EntityFormat } from './format.js';
import { columnsOf, holdsValues, statementOf, type ValueRow } from './value-table.js';

const FIRST_KEY = /^\s*\{\s*"((?:[^"\\]|\\.)+)"\s*:\s*\{/;
/** Lists of drawn shapes, words or results name files too. */
const OTHER_CONTENT = /"(bbox|box|points|pages)"\s*:\s*\[|"original_width"\s*:/;

const schema = z.union([z.array(z.json()), recordSchema]);
const textOf = (value: Json | undefined): string =>
  typeof value === 'string' || typeof value === 'number' ? String(value).trim() : '';

/** The keys in the beginning of an array of objects. */
function keysIn(head: string): string[] {
  if (!/^\s*\[\s*\{/.test(head) || OTHER_CONTENT.test(head)) return [];
  return [...new Set(Array.from(head.matchAll(/"([^"\\]+)"\s*:/g), ([, key]) => key))];
}

/** `file` is given where the entry's key names it. */
function rowOf(entry: Json, place: string, file?: string): ValueRow {
  const blank = { place, file: file ?? '', split: '', fields: [] };
  if (!isRecord(entry)) return { ...blank, fault: 'it is not an object of fields: mend it' };
  const cells = [
    ...(file === undefined ? [] : [['file', file] as const]),
    ...Object.entries(entry),
  ];
  const columns = columnsOf(cells.map(([key]) => key));
  if (!columns) return blank;
  const { pair, split = -1 } = columns;
  const fields = pair
    ? rowsOfValue(textOf(cells[pair.field][1]), cells[pair.value][1])
    : fieldsOf(Object.fromEntries(columns.fields.map((column) => cells[column])));
  return { place, file: textOf(cells[columns.file][1]), split: textOf(cells[split]?.[1]), fields };
}

export const valueJson: EntityFormat = {
  name: 'the same as JSON',
  hasFilePerDocument: false,

  matches(head, file, images) {
    const key = FIRST_KEY.exec(head)?.[1];
    if (key === undefined) return columnsOf(keysIn(head)) !== undefined;
    return DOCUMENT_EXTENSION.test(key) || !images.named(file, key).fault;
  },
  isForEntities: (head) => FIRST_KEY.test(head) || holdsValues(keysIn(head)),

  async read(file, { images }) {
    const table = parseWith(schema, await readJson(file), file);
    const rows = Array.isArray(table)
      ? table.map((entry, index) => rowOf(entry, `entry ${index + 1}`))
      : Object.entries(table).map(([name, entry]) => rowOf(entry, 'its entry', name));
    return statementOf(file, rows, images);
  },
};
