import { InputError, UsageError } from '../system/errors.js';

/** Gives the chosen pages of a document that has `pageCount`, in rising order. */
export type PageChoice = (pageCount: number) => number[];

/** Reads ranges such as `1-3,7,10-`. They may reach past a document's end. */
export function parsePageRanges(text = '1-'): PageChoice {
  const ranges = text.split(',').map((part) => {
    const match = /^\s*(\d+)\s*(?:([-–])\s*(\d*))?\s*$/.exec(part);
    const first = Number(match?.[1]);
    const last = match?.[2] ? Number(match[3] || Infinity) : first;
    if (first >= 1 && last >= first) return { first, last };
    throw new UsageError(`"${text}" is not a list of pages: write it as 1-3,7, counting from 1`);
  });
  return (pageCount) => {
    const all = Array.from({ length: pageCount }, (_, index) => index + 1);
    const chosen = all.filter((page) =>
      ranges.some(({ first, last }) => first <= page && page <= last),
    );
    if (chosen.length > 0) return chosen;
    throw new InputError(
      pageCount > 0 ? `there is no page ${text}: the last page is ${pageCount}` : 'it has no pages',
    );
  };
}
