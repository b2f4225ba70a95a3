// Where a value may stand on a page, by its spelling or by its meaning.
import { type Amount, amountOf, findAmounts } from './amounts.js';
import { findDates, isoDateOf } from './dates.js';
import { type Mention, type Span, wholeMention } from './mentions.js';
import { lettersOf, type PageText, tokensOf } from './page-text.js';
import { findTerms } from './terms.js';

/** A shorter run of digits, such as `1/2`, is another number if its punctuation differs. */
const SHORTEST_LOOSE_NUMBER = 7;

export type Search = (page: PageText) => Span[];

export interface Searches {
  /** The first that finds anything in the document is the one that counts. */
  exact: Search[];
  /** A near spelling of an amount, a date or a term is another one. */
  isText: boolean;
}

/** Takes in the punctuation that a value starts or ends with, where the page has it too. */
export function withEdges({ start, end }: Span, value: string, { text }: PageText): Span {
  const tokens = tokensOf(value);
  const marksOf = (edge: string): string[] => edge.replace(/\s/g, '').split('');
  for (const mark of marksOf(value.slice(0, tokens[0].start)).reverse()) {
    const at = text[start - 1] === ' ' ? start - 2 : start - 1;
    if (text[at] === mark) start = at;
  }
  for (const mark of marksOf(value.slice(tokens[tokens.length - 1].end))) {
    const at = text[end] === ' ' ? end + 1 : end;
    if (text[at] === mark) end = at + 1;
  }
  return { start, end };
}

function bySpelling(value: string): Search {
  const letters = lettersOf(value);
  const core = (text: string): string => text.replace(/^\D+|\D+$|\s/g, '');
  const isNumber = /^\d+$/.test(letters);
  const isShortNumber = isNumber && letters.length < SHORTEST_LOOSE_NUMBER;
  return (page) =>
    page
      .spelling(letters)
      .filter(({ start, end }) => {
        const near = (at: number): string => page.text.slice(Math.max(0, at), at + 3);
        const goesOn = [near(start - 2), near(end - 1)].some((edge) => /\d[.,]\d/.test(edge));
        if (isNumber && goesOn) return false;
        return !isShortNumber || core(page.text.slice(start, end)) === core(value);
      })
      .map((span) => withEdges(span, value, page));
}

/** For a value of signs alone, such as `€`. */
function byWholeWords(value: string): Search {
  return ({ text }) =>
    [...text.matchAll(/\S+/g)]
      .map(({ index }) => ({ start: index, end: index + value.length }))
      .filter(({ start, end }) => text.startsWith(value, start) && (text[end] ?? ' ') === ' ');
}

function byMeaning<T extends Mention>(
  find: (text: string) => T[],
  { readings }: Pick<Mention, 'readings'>,
): (page: PageText) => T[] {
  return (page) =>
    page.scan(find).filter((found) => found.readings.some((one) => readings.includes(one)));
}

/** A total of `9.00` is not the quantity `9`, the rate `9.000` or `-9.00`, if the page has better. */
function byAmount(value: string, amount: Amount): Search[] {
  const decimalsOf = (text: string, { start, end, readings }: Amount): number => {
    const count = /[.,] ?(\d+)$/.exec(text.slice(start, end))?.[1].length ?? 0;
    const isGrouping =
      count === 3 && amount.readings.includes(readings[0]) && !readings[0].includes('.');
    return isGrouping ? 0 : count;
  };
  const decimals = decimalsOf(value, amount);
  const isAlike = (found: Amount, { text }: PageText): boolean =>
    found.isNegative === amount.isNegative &&
    (text[found.end] === '%') === value.includes('%') &&
    [decimals, 2].includes(decimalsOf(text, found));
  const withCurrency = ({ start, end, before, after }: Amount): Span => ({
    start: amount.before ? start - before.length : start,
    end: amount.after ? end + after.length : end,
  });
  const find = byMeaning(findAmounts, amount);
  return [
    (page) =>
      find(page)
        .filter((found) => isAlike(found, page))
        .map(withCurrency),
    (page) => find(page).map(withCurrency),
  ];
}

/** `value` is in Unicode's form NFKC, as the page's text is. */
export function searchesFor(value: string): Searches {
  if (lettersOf(value) === '') {
    return { exact: [byWholeWords(value)], isText: false };
  }
  const iso = isoDateOf(value);
  if (iso) {
    return { exact: [byMeaning(findDates, { readings: [iso] }), bySpelling(iso)], isText: false };
  }
  // A date that is given as it is written should be read out as it is written.
  const date = wholeMention(value, findDates(value));
  if (date) return { exact: [bySpelling(value), byMeaning(findDates, date)], isText: false };
  const term = wholeMention(value, findTerms(value));
  if (term) return { exact: [byMeaning(findTerms, term)], isText: false };
  const amount = amountOf(value);
  if (!amount) return { exact: [bySpelling(value)], isText: true };
  // A long run of digits may be an account's number, which is printed in groups.
  const isSerial = /^\d+$/.test(value) && value.length >= SHORTEST_LOOSE_NUMBER;
  const exact = [...byAmount(value, amount), ...(isSerial ? [bySpelling(value)] : [])];
  return { exact, isText: false };
}
