// A row for each box: `file,x1,y1,x2,y2,class`, or the columns that a header names.
import { DOCUMENT_EXTENSION } from '../../documents/walk.js';
import { statedSize } from '../../documents/word-files/listing.js';
import type { Box } from '../../geometry/box.js';
import { InputError } from '../../system/errors.js';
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
import { splitNamed } from '../split.js';
import type { LabelFormat, StatedPage } from './format.js';
import { boxOfExtent } from './outline.js';

const HEADINGS = {
  ...PLACE_HEADINGS,
  x1: /^(bbox|box)?(x|x0|x1|xmin|minx|left)$/,
  y1: /^(bbox|box)?(y|y0|y1|ymin|miny|top)$/,
  x2: /^(bbox|box)?(x2|xmax|maxx|right)$/,
  y2: /^(bbox|box)?(y2|ymax|maxy|bottom)$/,
  width: /^(bbox|box)?(w|width)$/,
  height: /^(bbox|box)?(h|height)$/,
  imageWidth: /^(image|img|page)(w|width)$/,
  imageHeight: /^(image|img|page)(h|height)$/,
  label: /^((label|class|category|type)(name)?|name)$/,
};
const NUMBER = /^[+-]?(\d+[.,]?\d*|[.,]\d+)(e[+-]?\d+)?$/i;

type Column = keyof typeof HEADINGS;
type Columns = Partial<Record<Column, number>>;

interface Layout {
  /** The index of the first line of data. */
  start: number;
  delimiter: string;
  /** The header, if there is one. */
  headings?: string[];
  /** The column of the file, in a table without a header. */
  first: number;
  width: number;
}

const plain = (cell: string): string => cell.toLowerCase().replace(/[^a-z\d]/g, '');

function isHeader(cells: readonly string[]): boolean {
  const has = (heading: RegExp): boolean => cells.some((cell) => heading.test(plain(cell)));
  const { file, label, x1, y1, x2, y2 } = HEADINGS;
  const namesFile = has(file) || (has(label) && cells.some((cell) => plain(cell) === 'imageid'));
  return namesFile && [x1, y1, x2, y2].filter(has).length >= 2;
}

function layoutOf(lines: readonly string[]): Layout | undefined {
  const namesFile = (cell: string): boolean => DOCUMENT_EXTENSION.test(cell);
  let firstFileLine: number | undefined;
  for (const [index, line] of lines.entries()) {
    // Pages with no objects may come first, in any number.
    if (index >= MAX_PREAMBLE && firstFileLine === undefined) break;
    for (const delimiter of DELIMITERS) {
      const cells = cellsOf(line, delimiter);
      const width = cells.length;
      if (isHeader(cells)) return { start: index + 1, delimiter, headings: cells, first: 0, width };
      const first = cells.findIndex(namesFile);
      if (first < 0) continue;
      firstFileLine ??= index;
      const corners = cells.slice(first + 1, first + 5).filter((cell) => NUMBER.test(cell));
      const rest = cells.slice(first + 5).filter(Boolean);
      if (corners.length === 4 && rest.length > 0 && !(rest.length > 1 && NUMBER.test(rest[0]))) {
        return { start: firstFileLine, delimiter, first, width: first + 6 };
      }
    }
  }
  return undefined;
}

function columnsOf({ headings, first }: Layout): Columns {
  if (!headings) {
    const order = ['file', 'x1', 'y1', 'x2', 'y2', 'label'];
    return Object.fromEntries(order.map((column, index) => [column, first + index]));
  }
  const names = headings.map(plain);
  // Beside x0 and y0, x1 and y1 are the far corner.
  const countsFromZero = names.includes('x0');
  const renamed = headings.map((heading, index) =>
    countsFromZero && /^[xy]1$/.test(names[index]) ? `${names[index][0]}2` : heading,
  );
  const columns = findColumns(renamed, HEADINGS, /[^a-z\d]/g);
  columns.file ??= names.indexOf('imageid');
  const hasCorners = columns.x2 !== undefined || columns.y2 !== undefined;
  const needed: Column[] = hasCorners ? ['x2', 'y2'] : ['width', 'height'];
  const absent = (['x1', 'y1', ...needed, 'label'] as const).find(
    (column) => columns[column] === undefined,
  );
  if (absent) {
    throw new InputError(`it has no column "${absent}": head them file, x1, y1, x2, y2 and label`);
  }
  if (!hasCorners) return columns;
  // Beside two corners, a width and a height are the image's, as in TensorFlow's tables, or the box's.
  return {
    ...columns,
    imageWidth: columns.imageWidth ?? columns.width,
    imageHeight: columns.imageHeight ?? columns.height,
  };
}

/** Where cells are split at semicolons, a point may group thousands. A comma may anywhere. */
function coordinateOf(cell: string, delimiter: string): number {
  const grouping = /^-?[1-9]\d?([.,])\d{3}$/.exec(cell)?.[1];
  if (grouping === ',' || (grouping && delimiter === ';')) {
    throw new InputError(
      `"${cell}" could be a decimal or thousands: write it with no separator of thousands, or with fewer decimals`,
    );
  }
  if (NUMBER.test(cell)) return Number(cell.replace(',', '.'));
  throw new InputError(`${JSON.stringify(cell)} is not a coordinate: write a number there`);
}

/** Adds a row's box to its page. A row with no box and no label adds nothing. */
function addRow(
  page: StatedPage,
  cell: (column: Column) => string,
  columns: Columns,
  delimiter: string,
): void {
  const fault = placeFault(cell('page'), cell('split'));
  if (fault) throw new InputError(fault);
  const split = splitNamed(cell('split'));
  if (split && page.split && split !== page.split) {
    throw new InputError(`it is in both ${page.split} and ${split}: keep a page in one split`);
  }
  page.split ??= split;

  const hasCorners = columns.x2 !== undefined;
  const parts: Column[] = hasCorners ? ['x1', 'y1', 'x2', 'y2'] : ['x1', 'y1', 'width', 'height'];
  if (parts.every((part) => cell(part) === '') && cell('label') === '') return;
  const read = (column: Column): number => coordinateOf(cell(column), delimiter);
  const box = hasCorners ? (parts.map(read) as Box) : boxOfExtent(parts.map(read));
  page.objects.push({ label: cell('label'), box });

  if (cell('imageWidth') === '' || cell('imageHeight') === '') return;
  const [width, height] = [read('imageWidth'), read('imageHeight')];
  const isOfBox = Math.abs(box[2] - box[0] - width) <= 1 && Math.abs(box[3] - box[1] - height) <= 1;
  if (!isOfBox) page.size ??= statedSize(width, height);
}

export const boxCsv: LabelFormat = {
  name: 'box CSV',
  hasFilePerPage: false,
  matches: (head) => !/^\s*[<{[]/.test(head) && layoutOf(linesOf(head)) !== undefined,

  async read(file, images) {
    const lines = linesOf(await readText(file));
    const layout = layoutOf(lines);
    if (!layout) throw new InputError('it has no columns of files and boxes');
    const columns = columnsOf(layout);
    const pages = new Map<string, StatedPage>();
    const problems: string[] = [];
    for (const { cells, line } of filledRows(lines, layout.start, layout.delimiter)) {
      const cell = (column: Column): string => (cells[columns[column] ?? -1] ?? '').trim();
      if (cell('file') === '') {
        problems.push(`${file}: line ${line}: it names no file`);
        continue;
      }
      const image = images.named(file, cell('file'));
      const number = parseInt(cell('page'), 10) || undefined;
      const key = `${number ?? 1}:${image.path}`;
      const page = pages.get(key) ?? { file, image, page: number, objects: [] };
      pages.set(key, page);
      try {
        if (cells.slice(layout.width).some((extra) => extra.trim() !== '')) {
          throw new InputError('it has too many cells: put text with separators in quotes');
        }
        addRow(page, cell, columns, layout.delimiter);
      } catch (error) {
        if (!(error instanceof InputError)) throw error;
        page.fault ??= `line ${line}: ${error.message}`;
      }
    }
    return { pages: [...pages.values()], problems };
  },
};
