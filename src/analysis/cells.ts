import type { Word } from '../documents/page.js';
import type { UprightPage } from '../tasks/upright-page.js';
import type { Region } from './regions.js';
import { rounded } from './rounding.js';

/** Gives each table its cells. So far a table is one cell. */
export async function withCells(
  regions: readonly Region[],
  words: readonly Word[],
  upright: UprightPage,
): Promise<Region[]> {
  await upright.turns();
  return regions.map((region) => {
    if (region.label !== 'table' || words.length === 0) return region;
    const { box, text = '' } = region;
    const cell = { row: 0, column: 0, rowSpan: 1, columnSpan: 1, box, text };
    return { ...region, cells: [rounded(cell)] };
  });
}
