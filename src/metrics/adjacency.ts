// A table's structure, scored as ICDAR 2019's cTDaR scores it: by which cells are neighbours.
import type { GridPlace } from '../documents/tables/cell.js';
import { BoxIndex } from '../geometry/box-index.js';
import { type Box, iou } from '../geometry/box.js';
import type { MatchCounts } from './matching.js';

const LEAST_TABLE_IOU = 0.8;

/** Cell `to` is the nearest that is not blank to the right of cell `from`, or below it. */
export interface Relation {
  from: number;
  to: number;
  direction: 'right' | 'down';
}

export interface RelatedCells {
  box: Box;
  /** The cells that are not blank. */
  cells: Box[];
  relations: Relation[];
}

/** Whether a cell that was found may stand for a labelled one. */
export type CellMatch = (labelled: Box, found: Box) => boolean;

const keyOf = ({ from, to, direction }: Relation): string => `${from} ${to} ${direction}`;

export function distinctRelations(relations: readonly Relation[]): Relation[] {
  return [...new Map(relations.map((relation) => [keyOf(relation), relation])).values()];
}

/** `cells` are those that are not blank. */
export function relationsOf(cells: readonly GridPlace[]): Relation[] {
  const along = (direction: Relation['direction']): Relation[] => {
    const [order, lane, span] =
      direction === 'right'
        ? (['column', 'row', 'rowSpan'] as const)
        : (['row', 'column', 'columnSpan'] as const);
    const latest: (number | undefined)[] = [];
    const relations: Relation[] = [];
    for (const [to, cell] of [...cells.entries()].sort(([, a], [, b]) => a[order] - b[order])) {
      for (let at = cell[lane]; at < cell[lane] + cell[span]; at++) {
        const from = latest[at];
        if (from !== undefined) relations.push({ from, to, direction });
        latest[at] = to;
      }
    }
    return relations;
  };
  return distinctRelations([...along('right'), ...along('down')]);
}

/** One page's counts. All relations of a table that has no partner are wrong, or missed. */
export function adjacencyCounts(
  truths: readonly RelatedCells[],
  found: readonly RelatedCells[],
  isMatch: CellMatch,
): MatchCounts {
  const free = new Set(found);
  let matches = 0;
  for (const truth of truths) {
    const partner = [...free].find(({ box }) => iou(box, truth.box) >= LEAST_TABLE_IOU);
    if (!partner) continue;
    free.delete(partner);
    matches += sharedRelations(truth, partner, isMatch);
  }
  const total = (tables: readonly RelatedCells[]): number =>
    tables.reduce((sum, { relations }) => sum + relations.length, 0);
  return { matches, detections: total(found), truths: total(truths) };
}

/** Each labelled cell takes the first cell that matches it. A relation that was found counts once. */
function sharedRelations(truth: RelatedCells, found: RelatedCells, isMatch: CellMatch): number {
  const index = new BoxIndex(found.cells);
  const partners = truth.cells.map(
    (box) => index.touching(box).find((at) => isMatch(box, found.cells[at])) ?? -1,
  );
  const unclaimed = new Set(found.relations.map(keyOf));
  return truth.relations.filter(({ from, to, direction }) =>
    unclaimed.delete(keyOf({ from: partners[from], to: partners[to], direction })),
  ).length;
}
