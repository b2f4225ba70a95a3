// Value tables as spreadsheets save them.
import { DOCUMENT_EXTENSION } from '../../documents/walk.js';
import { InputError } from '../../system/errors.js';
import { readText } from '../../system/files.js';
import { boxCsv } from '../objects/box-csv.js';
import { cellsOf, DELIMITERS, filledRows, linesOf, MAX_PREAMBLE } from '../rows.js';
import type { FieldRow } from './field-values.js';
import type { EntityFormat } from './format.js';
import { type Columns, columnsOf, holdsValues, statementOf } from './value-table.js';

interface Header {
  /** The index of its line. */
  start: number;
  delimiter: string;
  headings: string[];
}

/** A title such as `Source,ACME` may look like a header, and gives way to a wider one. */
function headerOf(lines: readonly string[]): Header | undefined {
  const last = lines.findLastIndex((line) => line.trim() !== '');
  const headers = lines
    .slice(0, Math.min(MAX_PREAMBLE, Math.max(last, 0)))
    .flatMap((line, start) =>
      DELIMITERS.map((delimiter) => ({ start, delimiter, headings: cellsOf(line, delimiter) })),
    );
  const widthOf = ({ headings }: Header): number => headings.filter(Boolean).length;
  const [first, ...later] = headers.filter(
    (header) => widthOf(header) > 1 && columnsOf(header.headings),
  );
  const isHeaderToo = ({ headings }: Header): boolean =>
    !headings.some((cell) => DOCUMENT_EXTENSION.test(cell));
  return later.find((header) => widthOf(header) > widthOf(first) && isHeaderToo(header)) ?? first;
}

function fieldsOf(cells: readonly string[], headings: string[], columns: Columns): FieldRow[] {
  const { pair, fields } = columns;
  if (pair) return [[cells[pair.field] ?? '', cells[pair.value] ?? '']];
  return fields.map((column) => [headings[column], cells[column] ?? '']);
}

export const valueCsv: EntityFormat = {
  name: 'a CSV with a column "file" and either "field" and "value" or one for each field',
  hasFilePerDocument: false,

  matches(head, file, images) {
    const lines = linesOf(head);
    const header = /^\s*[<{[]/.test(head) ? undefined : headerOf(lines);
    if (!header || boxCsv.matches(head)) return false;
    // Prose and lists of words have lines that start with "document" or "image" too.
    const column = columnsOf(header.headings)?.file ?? 0;
    return lines
      .slice(header.start + 1, header.start + MAX_PREAMBLE)
      .map((line) => cellsOf(line, header.delimiter))
      .some(
        (cells) =>
          cells.some((cell) => DOCUMENT_EXTENSION.test(cell)) ||
          !images.named(file, cells[column] ?? '').fault,
      );
  },
  isForEntities: (head) => holdsValues(headerOf(linesOf(head))?.headings ?? []),

  async read(file, { images }) {
    const lines = linesOf(await readText(file));
    const { start = 0, delimiter } = headerOf(lines) ?? {};
    const [{ cells: headings }, ...body] = filledRows(lines, start, delimiter).map(
      ({ cells, line }) => ({ cells: cells.map((cell) => cell.trim()), line }),
    );
    const columns = columnsOf(headings);
    if (!columns) throw new InputError('it has no column of files: head one "file"');
    const width = headings.findLastIndex(Boolean) + 1;
    const rows = body
      // Tables that were pasted together repeat their header.
      .filter(({ cells }) => cells[columns.file] !== headings[columns.file])
      .map(({ cells, line }) => ({
        place: `line ${line}`,
        file: cells[columns.file] ?? '',
        split: cells[columns.split ?? -1] ?? '',
        fields: fieldsOf(cells, headings, columns),
        fault: cells.slice(width).some(Boolean)
          ? 'it has more cells than the header: put text with separators in quotes'
          : undefined,
      }));
    return statementOf(file, rows, images);
  },
};
