import { parse } from 'csv-parse/sync';
import { causeOf, InputError } from '../../system/errors.js';
import {
  boxAround,
  type ListedPage,
  type Listing,
  pageAt,
  splitLine,
  statedSize,
  unknownFormat,
} from './listing.js';

const TSV_COLUMNS = ['left', 'top', 'width', 'height', 'text'];
const PAGE_LEVEL = 1;
const WORD_LEVEL = 5;
const SROIE_NUMBERS = 8;
export const SROIE_ROW = /^[ "]*-?\d[\d.]*[ "]*([,;\t|])(?:[ "]*-?\d[\d.]*[ "]*\1){7}/;
/** Title rows and notes may take this many lines before the table starts. */
const MAX_PREAMBLE = 50;

interface Row {
  cells: string[];
  /** From 1. */
  line: number;
}

/** The two formats written in rows: Tesseract's TSV, and SROIE's lines. */
export function parseTable(text: string): Listing {
  const lines = text.split(/\r\n?|\n/);
  for (const [index, line] of lines.slice(0, MAX_PREAMBLE).entries()) {
    const sroieDelimiter = SROIE_ROW.exec(line)?.[1];
    if (sroieDelimiter) return parseSroie(lines, index, sroieDelimiter);
    const names = line.toLowerCase().split(/\W+/);
    const delimiter = /\b(?:left|top)[ "]*([,;\t|])/i.exec(line)?.[1];
    if (delimiter && TSV_COLUMNS.filter((name) => !names.includes(name)).length <= 1) {
      return parseTsv(lines, index, delimiter);
    }
  }
  throw unknownFormat();
}

function readRows(lines: string[], start: number, delimiter: string, quoted: boolean): Row[] {
  const body = lines.slice(start).join('\n');
  let records: string[][];
  try {
    records = parse(body, {
      delimiter,
      quote: quoted,
      record_delimiter: '\n',
      relax_column_count: true,
    });
  } catch (error) {
    throw new InputError(`${causeOf(error)} of the table: mend its quotes`);
  }
  return records
    .map((cells, index) => ({ cells, line: start + index + 1 }))
    .filter(({ cells }) => cells.some((cell) => cell.trim() !== ''));
}

/**
 * Both formats leave their text unescaped, where a spreadsheet puts it in quotes. The quotes are a
 * spreadsheet's if all of them enclose whole cells, and one of those cells needed them.
 */
function hasQuotedCells(lines: string[], delimiter: string): boolean {
  const text = lines.join('\n');
  const cell = new RegExp(`(?<=^|[${delimiter}])"(?:[^"\\n]|"")*"(?=$|[${delimiter}])`, 'gm');
  const cells = text.match(cell) ?? [];
  const needed = (quoted: string): boolean =>
    quoted.includes(delimiter) || quoted.slice(1, -1).includes('""');
  const allText = lines[0].includes('"') && cells.length >= lines.filter(Boolean).length;
  return !text.replace(cell, '').includes('"') && (allText || cells.some(needed));
}

/** `1.234` and `1,234` mean different things in different countries, and pixels are whole. */
function wholeNumber({ cells, line }: Row, column: number): number {
  const cell = (cells[column] ?? '').trim();
  if (/^-?\d{1,9}([.,]00?)?$/.test(cell)) return parseInt(cell, 10);
  throw new InputError(
    `line ${line}, column ${column + 1} holds ${JSON.stringify(cell.slice(0, 40))}: write a whole number there, without separators, or remove the line`,
  );
}

function parseTsv(lines: string[], start: number, delimiter: string): Listing {
  const quoted = hasQuotedCells(lines.slice(start), delimiter);
  const [header, ...rows] = readRows(lines, start, delimiter, quoted);
  const names = header.cells.map((name) => name.toLowerCase().replace(/[^a-z]/g, ''));
  const missing = TSV_COLUMNS.find((name) => !names.includes(name));
  if (missing) {
    throw new InputError(`line ${header.line} has no column "${missing}": keep Tesseract's header`);
  }

  const pages = new Map<number, ListedPage>();
  for (const row of rows) {
    if (row.cells.slice(names.length).some((cell) => cell.trim() !== '')) {
      throw new InputError(
        `line ${row.line} has more cells than the header: put its text in quotes`,
      );
    }
    const read = (name: string): number => wholeNumber(row, names.indexOf(name));
    const page = pageAt(pages, names.includes('pagenum') ? read('pagenum') : 1);
    const level = names.includes('level') ? read('level') : WORD_LEVEL;
    const [x, y, width, height] = ['left', 'top', 'width', 'height'].map(read);
    if (level === PAGE_LEVEL) page.size = statedSize(width, height);
    if (level === WORD_LEVEL) {
      const text = row.cells[names.indexOf('text')] ?? '';
      page.words.push({ text, box: boxAround([x, y, x + width, y + height]) });
    }
  }
  return { pages: [...pages.values()] };
}

/** Four corners and then the text, which may itself hold commas. */
function parseSroie(lines: string[], firstRow: number, delimiter: string): Listing {
  // A line with most of a row's numbers is a damaged row, not a title.
  const countNumbers = (line: string): number =>
    line.split(delimiter).filter((cell) => /^[ "]*-?\d+[ "]*$/.test(cell)).length;
  const start = lines.findIndex(
    (line, index) => index === firstRow || countNumbers(line) > SROIE_NUMBERS / 2,
  );
  const rows = readRows(lines, start, delimiter, hasQuotedCells(lines.slice(start), delimiter));
  // A spreadsheet splits the text at its commas, and fills every row to the longest.
  const filled =
    rows.length > 2 &&
    (rows.every(({ cells }) => cells.length === rows[0].cells.length) ||
      rows.every(({ cells }) => cells.at(-1) === ''));
  const words = rows.flatMap((row) => {
    const corners = Array.from({ length: SROIE_NUMBERS }, (_, column) => wholeNumber(row, column));
    const parts = row.cells.slice(SROIE_NUMBERS);
    while (filled && parts.at(-1) === '') parts.pop();
    return splitLine(parts.join(','), boxAround(corners));
  });
  return { pages: [{ number: 1, words }] };
}
