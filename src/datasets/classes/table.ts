// Lists of files and their labels: a CSV, or RVL-CDIP's lines of a path and a number.
import { existsSync } from 'node:fs';
import { stat } from 'node:fs/promises';
import { basename, dirname, extname, isAbsolute, join } from 'node:path';
import { parse } from 'csv-parse/sync';
import { DOCUMENT_EXTENSION } from '../../documents/walk.js';
import { causeOf, InputError } from '../../system/errors.js';
import { readText } from '../../system/files.js';
import { RVL_CDIP_LABELS } from '../rvl-cdip.js';
import { splitNamed } from '../split.js';
import type { ClassListing, LabelledFile } from './labels.js';

const MAX_BYTES = 200_000_000;
/** Titles and notes may take this many lines before the table starts. */
const MAX_PREAMBLE = 50;
const DELIMITERS = [',', ';', '\t', '|'];
const HEADINGS = {
  file: /^(file|path|image|img|document|source)(name|path|file)?$/,
  label: /^(label|class|category|(doc|document)?type)(name)?$/,
  page: /^page(number|no)?$/,
  split: /^(split|set|subset)$/,
};

type Column = keyof typeof HEADINGS;
type Row = Record<Column, string> & { line: number; overflows: boolean };

interface Layout {
  /** The index of the first line of data. */
  start: number;
  /** `undefined` where a space stands between the path and the label. */
  delimiter?: string;
  columns: Partial<Record<Column, number>>;
  width: number;
}

function cellsOf(line: string, delimiter?: string): string[] {
  if (delimiter === undefined) return line.trim().split(/\s+(?=\S+$)/);
  return line.split(delimiter).map((cell) => cell.replace(/^[\s"]+|[\s"]+$/g, ''));
}

function headedColumns(cells: readonly string[]): Layout['columns'] | undefined {
  const names = cells.map((cell) => cell.toLowerCase().replace(/[^a-z]/g, ''));
  const columns: Layout['columns'] = {};
  for (const [column, heading] of Object.entries(HEADINGS)) {
    const found = names.flatMap((name, index) => (heading.test(name) ? [index] : []));
    if (found.length > 1) {
      const both = found.map((index) => `"${cells[index]}"`).join(' and ');
      throw new InputError(`the columns ${both} could each be the ${column}: rename or remove one`);
    }
    columns[column as Column] = found.at(0);
  }
  return columns.file === undefined || columns.label === undefined ? undefined : columns;
}

function layoutOf(lines: readonly string[]): Layout {
  for (const [index, line] of lines.slice(0, MAX_PREAMBLE).entries()) {
    let namesFile = false;
    for (const delimiter of [...DELIMITERS, undefined]) {
      const cells = cellsOf(line, delimiter);
      const width = cells.length;
      const filled = cells.flatMap((cell, column) => (cell ? [column] : []));
      const file = filled.find((column) => DOCUMENT_EXTENSION.test(cells[column]));
      const columns = file === undefined && headedColumns(cells);
      if (columns) return { start: index + 1, delimiter, columns, width };
      if (file !== undefined && filled.length === 2) {
        const label = filled.find((column) => column !== file);
        return { start: index, delimiter, columns: { file, label }, width };
      }
      namesFile ||= file !== undefined;
    }
    if (namesFile) break;
  }
  throw new InputError('it has no columns of files and labels: head them "file" and "label"');
}

function rowsOf(text: string): Row[] {
  const lines = text.split(/\r\n?|\n/);
  const { start, delimiter, columns, width } = layoutOf(lines);
  const body = lines.slice(start);
  const options = {
    delimiter,
    record_delimiter: '\n',
    relax_column_count: true,
    relax_quotes: true,
  };
  const records = delimiter
    ? parse(body.join('\n'), { ...options, ltrim: delimiter !== '\t' })
    : body.map((line) => cellsOf(line));
  return records.flatMap((cells, index) => {
    if (cells.every((cell) => cell.trim() === '')) return [];
    const cell = (column: Column): string => (cells[columns[column] ?? -1] ?? '').trim();
    const overflows = cells.slice(width).some((extra) => extra.trim() !== '');
    const values = {
      file: cell('file'),
      label: cell('label'),
      page: cell('page'),
      split: cell('split'),
    };
    return [{ ...values, line: start + index + 1, overflows }];
  });
}

function faultOf({ file, label, page, split, overflows }: Row): string | undefined {
  if (overflows) return 'it has more cells than the first row: put text with separators in quotes';
  if (!file) return 'it names no file';
  if (!label) return `${file} has no label`;
  if (/\p{Cc}/u.test(label))
    return `the label of ${file} holds a line break or a control character`;
  if (page && !/^0*[1-9]\d*([.,]00?)?$/.test(page)) return `"${page}" is not a page number, from 1`;
  if (split && !splitNamed(split)) return `"${split}" is not train, validation or test`;
  return undefined;
}

/** Paths start at the list's folder or the one above it, or at `images` in either, as in RVL-CDIP. */
function baseOf(list: string, paths: readonly string[]): string {
  const bases = ['.', 'images', '../images', '..'].map((base) => join(dirname(list), base));
  const holdsSome = (base: string): boolean =>
    paths.slice(0, 100).some((path) => path && existsSync(join(base, path)));
  return bases.find(holdsSome) ?? bases[0];
}

export async function readLabelTable(list: string): Promise<ClassListing> {
  if ((await stat(list)).size > MAX_BYTES) {
    throw new InputError(`${list}: it is over the limit of ${MAX_BYTES / 1e6} MB: split it`);
  }
  const text = await readText(list);
  let rows: Row[];
  try {
    rows = text.trim() === '' ? [] : rowsOf(text);
  } catch (error) {
    throw new InputError(`${list}: ${causeOf(error)}`);
  }
  if (rows.length === 0) throw new InputError(`${list}: it lists no files`);
  const paths = rows.map(({ file }) => file.replaceAll('\\', '/'));
  const base = baseOf(list, paths);
  const rvlName = (label: string): string | undefined =>
    /^\d+$/.test(label) ? RVL_CDIP_LABELS[Number(label)] : undefined;
  const isRvl = /\.txt$/i.test(list) && rows.every((row) => faultOf(row) ?? rvlName(row.label));
  const listSplit = splitNamed(basename(list, extname(list)));

  const problems: string[] = [];
  const files = rows.flatMap((row, index): LabelledFile[] => {
    const fault = faultOf(row);
    if (fault) {
      problems.push(`${list}: line ${row.line}: ${fault}`);
      return [];
    }
    const path = isAbsolute(paths[index]) ? paths[index] : join(base, paths[index]);
    const label = (isRvl && rvlName(row.label)) || row.label;
    const page = row.page ? parseInt(row.page, 10) : undefined;
    return [{ path, label, page, split: splitNamed(row.split) ?? listSplit }];
  });
  return { files, problems };
}
