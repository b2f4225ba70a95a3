// Lays a table's body out, and records its cells.
import type { Cell } from '../../documents/tables/cell.js';
import type { Box } from '../../geometry/box.js';
import { spaceWidth } from './fonts.js';
import { leaders } from './lists.js';
import type { Frame, Sheet } from './sheet.js';
import { bodyRows, chooseColumns, headRows, type Column, type Row } from './table-content.js';
import type { TableLook } from './table-look.js';
import {
  baselineOf,
  breakLines,
  fitting,
  setLine,
  tokens,
  widthOf,
  type Align,
  type Token,
} from './typeset.js';

const LEADING = 1.18;

interface SetCell extends Cell {
  lines: Token[][];
  align: Align;
  indent: number;
}

interface SetRow {
  role: Row['role'];
  top: number;
  bottom: number;
  cells: SetCell[];
}

/** The x of each column's left edge, and of the last one's right edge. */
function columnEdges(
  columns: Column[],
  em: number,
  padX: number,
  frame: Frame,
  fill: number,
  centred: boolean,
): number[] {
  const least = columns.map(({ ems }) => ems * em + 2 * padX);
  const needed = least.reduce((sum, width) => sum + width);
  const squeeze = Math.min(1, frame.width / needed);
  const spare = Math.max(0, frame.width - needed) * fill;
  const stretch = columns.reduce((sum, column) => sum + column.stretch, 0);
  const edges = [frame.x + (centred ? (frame.width - needed * squeeze - spare) / 2 : 0)];
  columns.forEach((column, i) =>
    edges.push(edges[i] + least[i] * squeeze + (spare * column.stretch) / stretch),
  );
  return edges;
}

function setRows(
  rows: Row[],
  columns: Column[],
  edges: number[],
  frame: Frame,
  look: TableLook,
): SetRow[] {
  const { size } = look.body;
  const sectioned = rows.some(({ role }) => role === 'section');
  const set: SetRow[] = [];
  let top = frame.y;
  for (const [row, { role, entries }] of rows.entries()) {
    const style = role === 'head' ? look.head : role === 'item' ? look.body : look.strong;
    let next = 0;
    const cells = entries.map(({ text, span }): SetCell => {
      const column = next;
      next += span;
      const indent = sectioned && column === 0 && role === 'item' ? size : 0;
      const width = edges[next] - edges[column] - 2 * look.padX - indent;
      const wraps = role === 'head' || columns[column].wraps;
      const lines = wraps ? breakLines(tokens(text, style), width) : [fitting(text, style, width)];
      const shown = lines
        .flat()
        .map((word) => word.text)
        .join(' ');
      const align = span > 1 && role === 'head' ? 'centre' : columns[column].align;
      const box: Box = [edges[column], top, edges[next], top];
      return { row, column, rowSpan: 1, columnSpan: span, box, text: shown, lines, align, indent };
    });
    const lineCount = Math.max(1, ...cells.map(({ lines }) => lines.length));
    const air = role === 'item' ? 0 : 0.35 * size;
    const bottom = top + lineCount * size * LEADING + 2 * look.padY + air;
    if (bottom > frame.bottom) break;
    for (const { box } of cells) box[3] = bottom;
    set.push({ role, top, bottom, cells });
    top = bottom;
  }
  while (set.at(-1)?.role === 'section') set.pop();
  return set;
}

/** Under spanning heads, the stub's head takes both rows. */
function mergeStubHead([first, second]: SetRow[]): void {
  if (second.role !== 'head') return;
  const { text, lines } = second.cells.shift() as SetCell;
  Object.assign(first.cells[0], { text, lines, rowSpan: 2 });
  first.cells[0].box[3] = second.bottom;
}

function writeCell(
  sheet: Sheet,
  cell: SetCell,
  { role }: SetRow,
  opensBody: boolean,
  look: TableLook,
): void {
  const { size } = look.body;
  const [left, top, right, bottom] = cell.box;
  const x = left + look.padX + cell.indent;
  const width = right - look.padX - x;
  const slack = bottom - top - cell.lines.length * size * LEADING;
  const y = top + (role === 'item' ? look.padY : slack / 2);
  cell.lines.forEach((line, index) => {
    if (line.length === 0) return;
    const baseline = baselineOf(y + index * size * LEADING, size, LEADING);
    const end = setLine(sheet, line, x, baseline, width, cell.align);
    if (role === 'head' || role === 'section') return;
    if (look.dotted && cell.column === 0 && index === cell.lines.length - 1)
      leaders(sheet, end + 2, right, baseline, size);
    const hasRoom = width - widthOf(line) > 1.1 * size + spaceWidth(look.body);
    if (look.currency && cell.column > 0 && hasRoom && (opensBody || role === 'total')) {
      sheet.word(look.currency, x + 0.4 * size, baseline, look.body);
      cell.text = `${look.currency} ${cell.text}`;
    }
  });
}

function ruleTable(sheet: Sheet, rows: SetRow[], edges: number[], look: TableLook): void {
  const { ruling, weight, ruleColour } = look;
  const box: Box = [edges[0], rows[0].top, edges[edges.length - 1], rows[rows.length - 1].bottom];
  const across = (y: number, from = box[0], to = box[2], scale = 1): void =>
    sheet.rule(from, y, to, y, weight * scale, ruleColour);
  if (ruling === 'none') return;
  if (['grid', 'columns', 'frame'].includes(ruling)) sheet.outline(box, weight, ruleColour);
  if (ruling === 'academic' || ruling === 'rows')
    for (const y of [box[1], box[3]]) across(y, box[0], box[2], 1.2);
  rows.forEach(({ role, top, bottom, cells }, index) => {
    const endsHead = role === 'head' && rows[index + 1].role !== 'head';
    if (
      ruling !== 'totals' &&
      (endsHead || (role !== 'head' && (ruling === 'grid' || ruling === 'rows')))
    )
      across(bottom, box[0], box[2], 0.8);
    for (const cell of cells.filter(({ column }) => column > 0)) {
      const [left, , right] = cell.box;
      const inset = ruling === 'grid' || ruling === 'columns' ? 0 : look.padX;
      if (inset === 0) sheet.rule(left, top, left, bottom, weight * 0.8, ruleColour);
      if (role === 'head' && (ruling === 'totals' || !endsHead))
        across(bottom, left + inset, right - inset, 0.8);
      if (role !== 'total' || ruling !== 'totals') continue;
      const lines =
        index === rows.length - 1 ? [top + 0.5, bottom - 1.8, bottom] : [top + 0.5, bottom];
      for (const y of lines) across(y, left + inset, right - inset, 0.7);
    }
  });
}

/** A table of up to `rowCount` rows below its head. Returns `Infinity` if too few fit. */
export function table(sheet: Sheet, frame: Frame, look: TableLook, rowCount: number): number {
  const { random, theme } = sheet;
  const em = look.body.size * (theme.typewritten ? 1.2 : 1);
  const columns = chooseColumns(random, look.genre, frame.width / em, (2 * look.padX) / em);
  const full = random.chance(frame.width < 300 ? 0.85 : columns.length > 3 ? 0.75 : 0.45);
  const fill = full ? 1 : random.uniform(0.15, 0.75);
  const edges = columnEdges(columns, em, look.padX, frame, fill, random.chance(0.6));
  const content = [
    ...headRows(random, columns),
    ...bodyRows(random, look.genre, columns, rowCount),
  ];
  const rows = setRows(content, columns, edges, frame, look);
  if (rows.filter(({ role }) => role !== 'head').length < 2) return Infinity;
  mergeStubHead(rows);

  const cells = rows.flatMap((row) => row.cells);
  const firstItem = rows.findIndex(({ role }) => role === 'item');
  const draw = (): void => {
    rows.forEach(({ role, top, bottom }, index) => {
      const colour = role === 'head' ? look.headFill : look.rowFills[index % 2];
      // The overlap hides the seam that antialiasing leaves between two fills.
      if (colour) sheet.fill([edges[0], top - 0.3, edges[columns.length], bottom + 0.3], colour);
    });
    ruleTable(sheet, rows, edges, look);
    rows.forEach((row, index) => {
      for (const cell of row.cells) writeCell(sheet, cell, row, index === firstItem, look);
    });
  };
  sheet.region('table', draw, cells);
  return rows[rows.length - 1].bottom;
}
