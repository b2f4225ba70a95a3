// Turns the values that a user wants from a document into labels on its words.
import type { Word } from '../../documents/page.js';
import { groupBy } from '../split.js';
import type { FieldValues, LabelledEntity } from './labels.js';
import type { Span } from './mentions.js';
import { nearestSpelling } from './nearest-spelling.js';
import { lettersOf, PageText } from './page-text.js';
import { searchesFor, withEdges } from './value-places.js';

const SHORTEST_FUZZY = 8;
const MOST_EDITS_SHARE = 0.2;
/** A field's name is sought in this many characters before a place. */
const CUE_REACH = 40;

export interface FieldValue {
  field: string;
  value: string;
}

export interface ValueMatches {
  /** For each page, in the order of their first words. No word is in two. */
  entities: LabelledEntity[][];
  /** The values that no words were labelled with. */
  missing: FieldValue[];
}

/** A value's claim to some words. */
interface Claim {
  wanted: FieldValue;
  page: number;
  words: number[];
  /** The length of the field's name, if that stands just before the words. */
  cue: number;
}

function claimOf(wanted: FieldValue, page: number, text: PageText, spans: readonly Span[]): Claim {
  const { start } = spans[0];
  const lead = lettersOf(text.text.slice(Math.max(0, start - CUE_REACH), start));
  const name = lettersOf(wanted.field);
  const words = [...new Set(spans.flatMap((span) => text.wordsOf(span)))];
  return { wanted, page, words, cue: lead.endsWith(name) ? name.length : 0 };
}

function nearestClaim(wanted: FieldValue, value: string, pages: readonly PageText[]): Claim[] {
  if (value.length < SHORTEST_FUZZY) return [];
  const letters = lettersOf(value);
  let budget = Math.floor(MOST_EDITS_SHARE * letters.length);
  let claims: Claim[] = [];
  for (const [page, text] of pages.entries()) {
    const near = nearestSpelling(text.tokens, letters, budget);
    if (!near) continue;
    const { spans, cost } = near;
    const last = spans[spans.length - 1];
    const edges = withEdges({ start: spans[0].start, end: last.end }, value, text);
    [spans[0].start, last.end] = [edges.start, edges.end];
    claims = [claimOf(wanted, page, text, spans)];
    budget = cost - 1;
  }
  return claims;
}

function claimsOf(
  wanted: FieldValue,
  pages: readonly PageText[],
): { isExact: boolean; claims: Claim[] } {
  const value = wanted.value.normalize('NFKC').trim();
  const { exact, isText } = searchesFor(value);
  for (const search of exact) {
    const claims = pages.flatMap((text, page) =>
      search(text).map((span) => claimOf(wanted, page, text, [span])),
    );
    if (claims.length > 0) return { isExact: true, claims };
  }
  return { isExact: false, claims: isText ? nearestClaim(wanted, value, pages) : [] };
}

/**
 * Labels every place where a value stands, or else its nearest spelling. Of places that overlap,
 * the longer wins. Fields with the same value, such as a subtotal and a total, share its places.
 */
export function matchValues(
  pages: readonly (readonly Word[])[],
  values: FieldValues,
): ValueMatches {
  const texts = pages.map((words) => new PageText(words));
  const wanted = Object.entries(values).flatMap(([field, list]) =>
    [...new Set(list)].filter((value) => value.trim() !== '').map((value) => ({ field, value })),
  );
  const found = wanted.map((one) => claimsOf(one, texts));
  const exactly = new Set(found.flatMap(({ isExact, claims }) => (isExact ? claims : [])));
  const places = groupBy(
    found.flatMap(({ claims }) => claims),
    ({ page, words }) => `${page}:${words.join()}`,
  );
  const cueOf = (rivals: Claim[]): number => Math.max(...rivals.map(({ cue }) => cue));
  const longestFirst = [...places.values()].sort(
    (a, b) => b[0].words.length - a[0].words.length || cueOf(b) - cueOf(a),
  );

  const entities = pages.map((): LabelledEntity[] => []);
  const taken = pages.map(() => new Set<number>());
  const counts = new Map<FieldValue, number>();
  const countOf = ({ wanted }: Claim): number => counts.get(wanted) ?? 0;
  for (const rivals of longestFirst) {
    const [claim] = rivals.sort(
      (a, b) =>
        Number(exactly.has(b)) - Number(exactly.has(a)) || b.cue - a.cue || countOf(a) - countOf(b),
    );
    const { page, words } = claim;
    if (words.some((word) => taken[page].has(word))) continue;
    for (const word of words) taken[page].add(word);
    entities[page].push({ label: claim.wanted.field, words });
    counts.set(claim.wanted, countOf(claim) + 1);
  }
  return {
    entities: entities.map((list) => list.sort((a, b) => a.words[0] - b.words[0])),
    missing: wanted.filter((one) => !counts.has(one)),
  };
}
