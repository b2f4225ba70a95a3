// What amounts, dates and terms have in common: one meaning has many spellings.

/** Characters of a text, from `start` up to `end`. */
export interface Span {
  start: number;
  end: number;
}

export interface Mention extends Span {
  /** What it may mean, each in a normal form, the likeliest first. `05/03/2017` has two. */
  readings: string[];
}

export function spanOf(match: RegExpExecArray): Span {
  return { start: match.index, end: match.index + match[0].length };
}

/** The mention that makes up all of a value, but for punctuation at its edges. */
export function wholeMention<T extends Span>(value: string, mentions: readonly T[]): T | undefined {
  return mentions.find(
    ({ start, end }) => !/[\p{L}\p{N}]/u.test(value.slice(0, start) + value.slice(end)),
  );
}
