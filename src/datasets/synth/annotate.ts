// The labels of a sheet, in the pixels of its picture.
import type { Cell } from '../../documents/tables/cell.js';
import type { Word } from '../../documents/page.js';
import { areaOf, clipBox, overlapOf, unionOf, type Box, type Size } from '../../geometry/box.js';
import { transformBox, type Matrix } from '../../geometry/matrix.js';
import { grow, type RegionLabel, type Sheet } from './sheet.js';

export interface SyntheticRegion {
  label: RegionLabel;
  box: Box;
  /** Of a table, row by row. */
  cells?: Cell[];
}

/** Around a word, in points: about a pixel at the usual size. */
const WORD_MARGIN = 0.7;

function rounded(box: Box): Box {
  return box.map((value) => Math.round(value * 10) / 10) as Box;
}

function within([x1, y1, x2, y2]: Box, outer: Box): Box {
  return [
    Math.max(x1, outer[0]),
    Math.max(y1, outer[1]),
    Math.min(x2, outer[2]),
    Math.min(y2, outer[3]),
  ];
}

/** On a skewed page the bounds of neighbours overlap. Each gives up half, the shorter way. */
function separate(a: Box, b: Box): void {
  const shared = within(a, b);
  const axis = shared[2] - shared[0] < shared[3] - shared[1] ? 0 : 1;
  const [first, second] = a[axis] + a[axis + 2] < b[axis] + b[axis + 2] ? [a, b] : [b, a];
  first[axis + 2] = second[axis] = Math.round((shared[axis] + shared[axis + 2]) * 5) / 10;
}

export function regionsOf(sheet: Sheet, size: Size, view: Matrix): SyntheticRegion[] {
  const boxes = sheet.regions.map(({ marks }) =>
    rounded(clipBox(unionOf(marks.map(({ box }) => transformBox(box, view))), size)),
  );
  boxes.forEach((box, index) => {
    for (const earlier of boxes.slice(0, index))
      if (overlapOf(earlier, box) > 0) separate(earlier, box);
  });
  const regions = sheet.regions.map(({ label, cells }, index): SyntheticRegion => {
    const box = boxes[index];
    if (!cells) return { label, box };
    const placed = cells.map(({ row, column, rowSpan, columnSpan, text, box: own }) => {
      return {
        row,
        column,
        rowSpan,
        columnSpan,
        box: within(rounded(transformBox(own, view)), box),
        text,
      };
    });
    return { label, box, cells: placed.filter((cell) => areaOf(cell.box) > 0) };
  });
  return regions.filter(({ box }) => areaOf(box) > 0);
}

export function wordsOf(sheet: Sheet, size: Size, view: Matrix): Word[] {
  return sheet.marks.flatMap((mark) => {
    if ('paint' in mark) return [];
    const box = rounded(clipBox(transformBox(grow(mark.box, WORD_MARGIN), view), size));
    return areaOf(box) > 0 ? [{ text: mark.text, box }] : [];
  });
}
