// Where to divide a table, along either axis.
import type { Box } from '../../geometry/box.js';
import { heightOf, widthOf } from '../layout/measures.js';
import type { Axis } from './rules.js';

export type Interval = [from: number, to: number];

/** For each pixel from `from` to `to`, how many of the intervals hold it. */
export function coverOf(intervals: readonly Interval[], [from, to]: Interval): Int32Array {
  const cover = new Int32Array(Math.max(0, to - from) + 1);
  for (const [start, end] of intervals) {
    const [first, last] = [Math.max(Math.ceil(start), from), Math.min(Math.floor(end), to)];
    if (first > last) continue;
    cover[first - from]++;
    cover[last + 1 - from]--;
  }
  for (let at = 1; at < cover.length; at++) cover[at] += cover[at - 1];
  return cover;
}

/** How many of the rising `dividers` lie before `at`: its row or column. */
export function slotOf(dividers: readonly number[], at: number): number {
  let [low, high] = [0, dividers.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (dividers[middle] < at) low = middle + 1;
    else high = middle;
  }
  return low;
}

export interface Evidence {
  /** Of the picture, in pixels. */
  length: number;
  /** The least width of a row or a column. */
  narrowest: number;
  /** Between neighbours, which a divider should part. */
  gaps: readonly Interval[];
  /** Writing, which a divider should not cut. */
  solids: readonly Interval[];
  /** Dividers that are drawn, in rising order. */
  drawn: readonly number[];
  /** What a divider is worth that parts so many gaps and cuts so many solids. It must be over 0. */
  worthOf: (parted: number, cut: number) => number;
}

/** Takes the best divider, then the best on either side for the gaps that are left, and so on. */
export function dividersOf(evidence: Evidence): number[] {
  const { length, narrowest, gaps, solids, drawn, worthOf } = evidence;
  const cut = coverOf(solids, [0, length]);
  const divide = (open: readonly Interval[]): number[] => {
    if (open.length === 0) return [];
    const from = Math.max(
      0,
      Math.floor(open.reduce((least, gap) => Math.min(least, gap[0]), length)),
    );
    const to = Math.min(length, Math.ceil(open.reduce((most, gap) => Math.max(most, gap[1]), 0)));
    const worths = Float32Array.from(coverOf(open, [from, to]), (parted, at) =>
      parted > 0 ? worthOf(parted, cut[from + at]) : 0,
    );
    const best = middleOfBest(worths);
    if (best === undefined) return [];
    const at = from + best;
    const before = open.filter(([, end]) => end < at);
    const after = open.filter(([start]) => start > at);
    return [...divide(before), at, ...divide(after)];
  };
  // A gap that a rule runs through needs no other divider.
  const bays = drawn.concat(length).map((): Interval[] => []);
  for (const gap of gaps) {
    const bay = slotOf(drawn, gap[0] - 1);
    if (bay === slotOf(drawn, gap[1] + 1)) bays[bay].push(gap);
  }
  const dividers: number[] = [];
  for (const at of bays.flatMap((open, bay) => [...divide(open), ...drawn.slice(bay, bay + 1)])) {
    if (at - (dividers.at(-1) ?? 0) >= narrowest) dividers.push(at);
  }
  return dividers;
}

/** Of equally good stretches it takes the widest, and then the most central, to halve the work. */
function middleOfBest(worths: Float32Array): number | undefined {
  const best = worths.reduce((most, worth) => Math.max(most, worth), 0);
  if (best <= 0) return undefined;
  let chosen = { middle: 0, rank: -Infinity };
  for (let start = worths.indexOf(best), end; start >= 0; start = worths.indexOf(best, end)) {
    for (end = start; worths[end] === best;) end++;
    const middle = (start + end - 1) >> 1;
    const rank = end - start - 8 * Math.abs(middle / worths.length - 0.5);
    if (rank > chosen.rank) chosen = { middle, rank };
  }
  return chosen.middle;
}

/**
 * The places of the rules that lie among the writing, in rising order. Rules with no
 * writing between them, such as a double rule or the pieces of a broken one, are one: the longest.
 */
export function drawnDividers(
  rules: readonly Box[],
  axis: Axis,
  writing: readonly Box[],
): number[] {
  const middleOf = (box: Box): number => (box[axis] + box[axis + 2]) / 2;
  const middles = writing.map(middleOf).sort((a, b) => a - b);
  const lengthOf = (box: Box): number => (axis === 0 ? heightOf(box) : widthOf(box));
  const longest = new Map<number, Box>();
  for (const rule of rules) {
    const before = slotOf(middles, middleOf(rule));
    if (before === 0 || before === middles.length) continue;
    if (lengthOf(rule) >= lengthOf(longest.get(before) ?? rule)) longest.set(before, rule);
  }
  return [...longest.values()].map(middleOf).sort((a, b) => a - b);
}
