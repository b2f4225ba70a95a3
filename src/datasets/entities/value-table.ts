// A table of documents and their values, whether it came as CSV or as JSON. It is long, with a row
// for each value, or wide, with a column for each field.
import { resolve } from 'node:path';
import { CLASS_HEADING } from '../classes/table.js';
import type { ImageFinder } from '../objects/images.js';
import { PLACE_HEADINGS, placeFault } from '../rows.js';
import { splitNamed } from '../split.js';
import { type FieldRow, valuesOf } from './field-values.js';
import type { StatedDocument, Statement } from './format.js';

const FIELD_HEADING = /^(field|key|label|entity|attribute)(name|type)?$/;
const VALUE_HEADING = /^(field)?(value|text|answer)s?$/;
/** What pandas calls the column of its row numbers. */
const INDEX_HEADING = /^Unnamed: \d+$/;

/** Digits stay, so that `page 2` or `value 1` is a field. */
const plainHeading = (heading: string): string => heading.toLowerCase().replace(/[^\p{L}\d]/gu, '');

export interface Columns {
  file: number;
  split?: number;
  /** In a long table. */
  pair?: { field: number; value: number };
  /** In a wide one. */
  fields: number[];
}

export interface ValueRow {
  /** Such as `line 3`. */
  place: string;
  file: string;
  split: string;
  fields: FieldRow[];
  fault?: string;
}

/** `undefined` if no heading is the file's. Beside `file`, a `source` or a `document` is a field. */
export function columnsOf(headings: readonly string[]): Columns | undefined {
  const names = headings.map(plainHeading);
  const all = (heading: RegExp): number[] =>
    [...names.keys()].filter((column) => heading.test(names[column]));
  const files = all(PLACE_HEADINGS.file);
  const file = files.find((column) => /file|path/.test(names[column])) ?? files.at(0);
  if (file === undefined) return undefined;
  const [split, field, value] = [PLACE_HEADINGS.split, FIELD_HEADING, VALUE_HEADING].map(
    (heading) => all(heading).at(0),
  );
  if (field !== undefined && value !== undefined) {
    return { file, split, pair: { field, value }, fields: [] };
  }
  const places = [file, split, ...all(PLACE_HEADINGS.page)];
  const isField = (column: number): boolean =>
    !places.includes(column) && headings[column] !== '' && !INDEX_HEADING.test(headings[column]);
  return { file, split, fields: [...names.keys()].filter(isField) };
}

/** A list of classes has a `label` or a `class`. A `type` beside other columns is one more field. */
export function holdsValues(headings: readonly string[]): boolean {
  const columns = columnsOf(headings);
  if (!columns || columns.pair) return columns !== undefined;
  const names = columns.fields.map((column) => plainHeading(headings[column]));
  return (
    !names.some((name) => /^(label|class)(name)?$/.test(name)) &&
    !names.every((name) => CLASS_HEADING.test(name))
  );
}

/** Joins the rows of each document. */
export function statementOf(
  file: string,
  rows: readonly ValueRow[],
  images: ImageFinder,
): Statement {
  const entries = new Map<string, { document: StatedDocument; fields: FieldRow[] }>();
  const problems: string[] = [];
  for (const row of rows) {
    if (row.file === '') {
      problems.push(`${file}: ${row.place}: ${row.fault ?? 'it names no file'}`);
      continue;
    }
    const image = images.named(file, row.file);
    const entry = entries.get(resolve(image.path)) ?? { document: { file, image }, fields: [] };
    entries.set(resolve(image.path), entry);
    const { document, fields } = entry;
    const split = splitNamed(row.split);
    const fault =
      row.fault ??
      placeFault('', row.split) ??
      (split && document.split && split !== document.split
        ? `it is in both ${document.split} and ${split}: keep a document in one split`
        : undefined);
    if (fault) document.fault ??= `${row.place}: ${fault}`;
    document.split ??= split;
    for (const field of row.fields) fields.push(field);
  }
  const documents = [...entries.values()].map(({ document, fields }) => ({
    ...document,
    values: valuesOf(fields),
  }));
  return { documents, problems };
}
