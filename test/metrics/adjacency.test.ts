import { expect, it } from 'vitest';
import { iou } from '../../src/geometry/box.js';
import { adjacencyCounts, relationsOf } from '../../src/metrics/adjacency.js';

const cell = (row, column, rowSpan = 1, columnSpan = 1) => ({ row, column, rowSpan, columnSpan });
const boxOf = ({ row, column, rowSpan, columnSpan }) => [
  column,
  row,
  column + columnSpan,
  row + rowSpan,
];
const tableOf = (cells, box = [0, 0, 2, 2]) => ({
  box,
  cells: cells.map(boxOf),
  relations: relationsOf(cells),
});
const isMatch = (a, b) => iou(a, b) >= 0.6;
const SQUARE = [cell(0, 0), cell(0, 1), cell(1, 0), cell(1, 1)];

it('relates a cell once to each nearest neighbour, across blanks', () => {
  // 0 0 1
  // 0 0 1
  // 2 . 3
  // . 4 .
  const cells = [cell(0, 0, 2, 2), cell(0, 2, 2), cell(2, 0), cell(2, 2), cell(3, 1)];
  const names = relationsOf(cells).map(({ from, to, direction }) => `${from} ${direction} ${to}`);
  expect(names.sort()).toEqual(['0 down 2', '0 down 4', '0 right 1', '1 down 3', '2 right 3']);
});

it('counts the relations whose two cells both match', () => {
  const merged = tableOf([cell(0, 0, 1, 2), cell(1, 0), cell(1, 1)]);
  expect(adjacencyCounts([tableOf(SQUARE)], [merged], isMatch)).toEqual({
    matches: 1,
    detections: 3,
    truths: 4,
  });
});

it('counts nothing for a table that is out of place, or found again', () => {
  const [truth, astray] = [tableOf(SQUARE), tableOf(SQUARE, [0, 0, 2, 3])];
  expect(adjacencyCounts([truth], [astray], isMatch)).toEqual({
    matches: 0,
    detections: 4,
    truths: 4,
  });
  expect(adjacencyCounts([truth], [tableOf(SQUARE), tableOf(SQUARE)], isMatch)).toEqual({
    matches: 4,
    detections: 8,
    truths: 4,
  });
});
