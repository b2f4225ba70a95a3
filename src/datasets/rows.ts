// Lists of files with their labels, as people and spreadsheets write them.
import { parse } from 'csv-parse/sync';
import { InputError } from '../system/errors.js';
import { splitNamed } from './split.js';

/** Titles and notes may take this many lines before the table starts. */
export const MAX_PREAMBLE = 50;
export const DELIMITERS = [',', ';', '\t', '|'];

/** The columns that say which page a row is about, and which split it is in. */
export const PLACE_HEADINGS = {
  file: /^(file|path|image|img|document|source)(name|path|file)?$/,
  page: /^page(number|no)?$/,
  split: /^(split|set|subset)$/,
};

export interface FilledRow {
  cells: string[];
  /** From 1. */
  line: number;
}

export function linesOf(text: string): string[] {
  return text.split(/\r\n?|\n/);
}

/** A rough split, enough to find a table's layout. Without a delimiter, it is at the last space. */
export function cellsOf(line: string, delimiter?: string): string[] {
  if (delimiter === undefined) return line.trim().split(/\s+(?=\S+$)/);
  return line.split(delimiter).map((cell) => cell.replace(/^[\s"]+|[\s"]+$/g, ''));
}

/** Where each heading stands among `cells`, which are compared as small letters and digits. */
export function findColumns<Column extends string>(
  cells: readonly string[],
  headings: Record<Column, RegExp>,
  ignored = /[^a-z]/g,
): Partial<Record<Column, number>> {
  const names = cells.map((cell) => cell.toLowerCase().replace(ignored, ''));
  const columns: Partial<Record<Column, number>> = {};
  for (const [column, heading] of Object.entries<RegExp>(headings)) {
    const found = names.flatMap((name, index) => (heading.test(name) ? [index] : []));
    if (found.length > 1) {
      const both = found.map((index) => `"${cells[index]}"`).join(' and ');
      throw new InputError(`the columns ${both} could each be the ${column}: rename or remove one`);
    }
    columns[column as Column] = found.at(0);
  }
  return columns;
}

/** The rows from the line at index `start` on, less the empty ones. */
export function filledRows(
  lines: readonly string[],
  start: number,
  delimiter?: string,
): FilledRow[] {
  const body = lines.slice(start);
  const records = delimiter
    ? parse(body.join('\n'), {
        delimiter,
        record_delimiter: '\n',
        relax_column_count: true,
        relax_quotes: true,
        ltrim: delimiter !== '\t',
      })
    : body.map((line) => cellsOf(line));
  return records
    .map((cells, index) => ({ cells, line: start + index + 1 }))
    .filter(({ cells }) => cells.some((cell) => cell.trim() !== ''));
}

/** What is wrong with a row's page number or split. Either may be empty. */
export function placeFault(page: string, split: string): string | undefined {
  if (page && !/^0*[1-9]\d*([.,]00?)?$/.test(page)) return `"${page}" is not a page number, from 1`;
  if (split && !splitNamed(split)) return `"${split}" is not train, validation or test`;
  return undefined;
}
