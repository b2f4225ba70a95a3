// The cells in cTDaR's XML as relabelled at CASIA: a box around each cell's writing, and its neighbours.
import { boxAround } from '../src/documents/word-files/listing.js';
import { childrenOf, type Element, readRoot } from '../src/datasets/objects/xml.js';
import type { Box } from '../src/geometry/box.js';
import { distinctRelations, type RelatedCells, type Relation } from '../src/metrics/adjacency.js';

function boxOf(element: Element): Box {
  const [coords] = childrenOf(element, 'coords');
  return boxAround(
    coords.attribs.points
      .trim()
      .split(/[\s,]+/)
      .map(Number),
  );
}

export async function readCellLabels(file: string): Promise<RelatedCells[]> {
  return childrenOf(await readRoot(file, 'document'), 'table').map((table) => {
    const cells = childrenOf(table, 'cell');
    const positions = new Map(cells.map(({ attribs }, at) => [attribs.id, at]));
    // A relation is mostly stated from both ends, as `3:R` and `2:L`, but not always.
    const relations = cells.flatMap(({ attribs }, own) =>
      [...attribs.neighbors.matchAll(/(\w+):([LRTB])/g)].map(([, id, side]): Relation => {
        const other = positions.get(id);
        if (other === undefined) throw new Error(`${file}: there is no cell ${id}`);
        const [from, to] = 'RB'.includes(side) ? [own, other] : [other, own];
        return { from, to, direction: 'LR'.includes(side) ? 'right' : 'down' };
      }),
    );
    return { box: boxOf(table), cells: cells.map(boxOf), relations: distinctRelations(relations) };
  });
}
