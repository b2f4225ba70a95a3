// Approximate search (Sellers, 1980), where a match starts and ends between tokens and may skip some.
import type { Span } from './mentions.js';
import type { Token } from './page-text.js';

/** A value as long as this may run over lines, between which other columns' words are read. */
const SHORTEST_WITH_GAPS = 24;
/** What it costs to pass over a token, however long. An edit costs 1. */
const GAP_COST = 1;

/** The best alignments that end with one token, for each length of the value's beginning. */
interface Column {
  costs: Float32Array;
  /** How much of the value was spelt before this token. */
  from: Int32Array;
}

export interface NearSpelling {
  cost: number;
  /** The runs of tokens that spell the value. */
  spans: Span[];
}

function advance(before: Float32Array, letters: string, value: string, gapCost: number): Column {
  const costs = before.slice();
  const from = new Int32Array(costs.length).map((_, at) => at);
  for (let letter = 0; letter < letters.length; letter++) {
    let diagonalCost = costs[0]++;
    let diagonalFrom = 0;
    for (let at = 1; at < costs.length; at++) {
      let cost = diagonalCost + Number(letters[letter] !== value[at - 1]);
      let origin = diagonalFrom;
      diagonalCost = costs[at];
      diagonalFrom = from[at];
      if (costs[at] + 1 < cost) [cost, origin] = [costs[at] + 1, from[at]];
      if (costs[at - 1] + 1 < cost) [cost, origin] = [costs[at - 1] + 1, from[at - 1]];
      costs[at] = cost;
      from[at] = origin;
    }
  }
  for (let at = 0; at < costs.length; at++) {
    // A match may also start after this token, at the cost of the letters that it lacks.
    if (at < costs[at]) [costs[at], from[at]] = [at, -1];
    if (before[at] + gapCost < costs[at]) [costs[at], from[at]] = [before[at] + gapCost, at];
  }
  return { costs, from };
}

/** The tokens that spell `value` with the fewest edits, if those are at most `budget`. */
export function nearestSpelling(
  tokens: readonly Token[],
  value: string,
  budget: number,
): NearSpelling | undefined {
  const gapCost = value.length >= SHORTEST_WITH_GAPS ? GAP_COST : Infinity;
  const origins: Int32Array[] = [];
  let costs: Float32Array = new Float32Array(value.length + 1).map((_, at) => at);
  let [cost, last] = [Infinity, -1];
  for (const [index, { letters }] of tokens.entries()) {
    const column = advance(costs, letters, value, gapCost);
    origins.push(column.from);
    costs = column.costs;
    // Of two equally near, the longer takes a misread last token in.
    const isLonger =
      last === index - 1 && costs[value.length] === cost && column.from[value.length] > 0;
    if (costs[value.length] < cost || isLonger) [cost, last] = [costs[value.length], index];
  }
  if (cost > budget) return undefined;

  const spans: Span[] = [];
  let isJoined = false;
  for (let index = last, at = value.length; index >= 0 && at > 0; index--) {
    const from = origins[index][at];
    if (from < 0) break;
    const { start, end } = tokens[index];
    if (from < at && isJoined) spans[0].start = start;
    else if (from < at) spans.unshift({ start, end });
    isJoined = from < at;
    at = from;
  }
  return { cost, spans };
}
