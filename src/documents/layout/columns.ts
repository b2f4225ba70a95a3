import { type Box, unionOf } from '../../geometry/box.js';
import { gapX, gapY, heightOf, widthOf } from './measures.js';
import type { Spacing } from './spacing.js';

/** What a cut must go around: one region or word, or several that no cut parts. */
export interface Mass {
  /** Smaller than a region's box, which may overlap the next; wider than a word's, by a space. */
  core: Box;
  hasRegion: boolean;
  /** How many words it has in long runs of text, and how many apart, as in a table's cells. */
  proseWords: number;
  looseWords: number;
}

/** Splits wherever a straight line passes between cores: into stacks along x, or bands along y. */
export function splitAtGaps<T extends Mass>(masses: readonly T[], axis: 'x' | 'y'): T[][] {
  const start = axis === 'x' ? 0 : 1;
  const groups: T[][] = [];
  let end = -Infinity;
  for (const mass of [...masses].sort((a, b) => a.core[start] - b.core[start])) {
    if (groups.length === 0 || mass.core[start] > end) groups.push([]);
    groups[groups.length - 1].push(mass);
    end = Math.max(end, mass.core[start + 2]);
  }
  return groups;
}

function massOf(masses: readonly Mass[]): Mass {
  return {
    core: unionOf(masses.map(({ core }) => core)),
    hasRegion: masses.some(({ hasRegion }) => hasRegion),
    proseWords: masses.reduce((sum, { proseWords }) => sum + proseWords, 0),
    looseWords: masses.reduce((sum, { looseWords }) => sum + looseWords, 0),
  };
}

export function stacksOf(masses: readonly Mass[]): Mass[] {
  return splitAtGaps(masses, 'x').map(massOf);
}

/**
 * The x of each gutter between stacks. Narrow stacks are no columns: one or two are the bullets or
 * numbers of a column beside them, and more are a table, which is read by rows.
 */
export function guttersOf(stacks: readonly Mass[], spacing: Spacing): number[] {
  const wide = stacks.flatMap((stack, at) => (isWide(stack, spacing) ? [at] : []));
  return wide.slice(1).flatMap((last, at) => {
    const first = wide[at];
    if (last - first > 3) return [];
    const gapAfter = (stack: number): number => gapX(stacks[stack].core, stacks[stack + 1].core);
    let widest = first;
    for (let stack = first; stack < last; stack++) {
      if (gapAfter(stack) > gapAfter(widest)) widest = stack;
    }
    const isGutter = areColumns(stacks[first], stacks[last], gapAfter(widest), spacing);
    return isGutter ? [stacks[widest].core[2] + gapAfter(widest) / 2] : [];
  });
}

function isWide({ core, hasRegion }: Mass, { wordHeight, wordWidth }: Spacing): boolean {
  const ofWords = Math.min(14 * wordHeight, Math.max(8 * wordHeight, 2.5 * wordWidth));
  return widthOf(core) >= (hasRegion ? 4 * wordHeight : ofWords);
}

/** Wide spaces can line up by chance, so the narrower the gap, the more lines must share it. */
function areColumns(left: Mass, right: Mass, gap: number, spacing: Spacing): boolean {
  if (gapY(left.core, right.core) >= 0) return false;
  if (left.hasRegion || right.hasRegion) return true;
  if (isTabular(left) && !isTableBesideText(left, right)) return false;
  if (isTabular(right) && !isTableBesideText(right, left)) return false;
  const lines = 1 + Math.floor(Math.max(heightOf(left.core), heightOf(right.core)) / spacing.pitch);
  return lines >= (gap > spacing.wordHeight ? 2 : 4);
}

function isTabular({ proseWords, looseWords }: Mass): boolean {
  return looseWords > proseWords;
}

/** With less of either, the two are taken for parts of one table. */
function isTableBesideText(table: Mass, text: Mass): boolean {
  return table.looseWords >= 12 && text.proseWords >= Math.max(20, 3 * text.looseWords);
}
