// Lists of files and their labels: a CSV, or RVL-CDIP's lines of a path and a number.
import { existsSync } from 'node:fs';
import { stat } from 'node:fs/promises';
import { basename, dirname, extname, isAbsolute, join } from 'node:path';
import { DOCUMENT_EXTENSION } from '../../documents/walk.js';
import { causeOf, InputError } from '../../system/errors.js';
import { readText } from '../../system/files.js';
import {
  cellsOf,
  DELIMITERS,
  filledRows,
  findColumns,
  linesOf,
  MAX_PREAMBLE,
  PLACE_HEADINGS,
  placeFault,
} from '../rows.js';
import { RVL_CDIP_LABELS } from '../rvl-cdip.js';
import { splitNamed } from '../split.js';
import type { ClassListing, LabelledFile } from './labels.js';

const MAX_BYTES = 200_000_000;
export const CLASS_HEADING = /^(label|class|category|(doc|document)?type)(name)?$/;
const HEADINGS = {
  ...PLACE_HEADINGS,
  label: CLASS_HEADING,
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

function headedColumns(cells: readonly string[]): Layout['columns'] | undefined {
  const columns = findColumns(cells, HEADINGS);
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
  const lines = linesOf(text);
  const { start, delimiter, columns, width } = layoutOf(lines);
  return filledRows(lines, start, delimiter).map(({ cells, line }) => {
    const cell = (column: Column): string => (cells[columns[column] ?? -1] ?? '').trim();
    const overflows = cells.slice(width).some((extra) => extra.trim() !== '');
    const values = {
      file: cell('file'),
      label: cell('label'),
      page: cell('page'),
      split: cell('split'),
    };
    return { ...values, line, overflows };
  });
}

function faultOf({ file, label, page, split, overflows }: Row): string | undefined {
  if (overflows) return 'it has more cells than the first row: put text with separators in quotes';
  if (!file) return 'it names no file';
  if (!label) return `${file} has no label`;
  if (/\p{Cc}/u.test(label))
    return `the label of ${file} holds a line break or a control character`;
  return placeFault(page, split);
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
