// What kind of value a field holds, and how to cut such a value out of an entity's whole words.
import { z } from 'zod';
import { amountOf, findAmounts } from './amounts.js';
import { findDates, isoDateOf } from './dates.js';
import { wholeMention } from './mentions.js';
import { findTerms } from './terms.js';

/** A field is of a kind if this share of its values are. */
const USUALLY = 0.8;
/** Values have a habit, such as ending with a full stop, if this share of them show it. */
const SOMETIMES = 0.02;
const MOST_SHAPES = 8;
const EDGE_MARKS = ',.:;*#|-';
/** `No:` in `No:INV-7`. */
const GLUED_KEY = /^\p{L}[\p{L}.]*[:#]+\s*(?=[\p{L}\p{N}])/u;

export const fieldKindSchema = z.discriminatedUnion('type', [
  z.object({
    type: z.literal('text'),
    /** The punctuation to take off each end. */
    trimStart: z.string(),
    trimEnd: z.string(),
    /** Whether values may themselves start with a key, as `No:7, High Street` does. */
    keepsKey: z.boolean(),
  }),
  /** In a shape, `A` stands for letters and `9` for digits. */
  z.object({ type: z.literal('identifier'), shapes: z.array(z.string()) }),
  z.object({
    type: z.literal('amount'),
    /** The currency signs that stay in a value. */
    currencies: z.array(z.string()),
    /** The decimal mark, if all values have the same. */
    decimalMark: z.enum(['.', ',']).optional(),
  }),
  z.object({ type: z.literal('date') }),
  z.object({ type: z.literal('isoDate'), monthFirst: z.boolean() }),
  z.object({ type: z.literal('term') }),
]);

export type FieldKind = z.infer<typeof fieldKindSchema>;
type KindOf<Type> = Extract<FieldKind, { type: Type }>;

/** A value, and the text of an entity that was matched to it. */
export interface Spelling {
  value: string;
  text: string;
}

function shareOf<T>(items: readonly T[], test: (item: T) => unknown): number {
  return items.filter(test).length / Math.max(1, items.length);
}

function currencyOf(text: string): string {
  const [amount] = findAmounts(text);
  return amount ? (amount.before || amount.after).replace(/[\s−-]/g, '') : '';
}

const shapeOf = (value: string): string => value.replace(/\p{L}+/gu, 'A').replace(/\d+/g, '9');

/** Whether values keep something, such as a currency sign, that the page has. `otherwise`, if none had. */
function keeps(
  spellings: readonly Spelling[],
  has: (text: string) => boolean,
  otherwise: boolean,
): boolean {
  const printed = spellings.filter(({ text }) => has(text));
  return printed.length > 0 ? shareOf(printed, ({ value }) => has(value)) >= 0.5 : otherwise;
}

function amountKind(values: readonly string[], spellings: readonly Spelling[]): FieldKind {
  const areSigned = shareOf(values, currencyOf) >= 0.5;
  const currencies = [...new Set(values.map(currencyOf))].filter(
    (sign) => sign && keeps(spellings, (text) => currencyOf(text) === sign, areSigned),
  );
  const marks = new Set(values.flatMap((value) => /\d([.,])\d\d?\D*$/.exec(value)?.[1] ?? []));
  const decimalMark = (['.', ','] as const).find((mark) => marks.size === 1 && marks.has(mark));
  return { type: 'amount', currencies, ...(decimalMark && { decimalMark }) };
}

function isoDateKind(spellings: readonly Spelling[]): FieldKind {
  let lead = 0;
  for (const { value, text } of spellings) {
    const first = Number(/(?<!\d)(\d\d?)[./-]\d\d?[./-]/.exec(text)?.[1]);
    const [, month, day] = value.split(/\D/).map(Number);
    lead += Number(first === month) - Number(first === day);
  }
  return { type: 'isoDate', monthFirst: lead > 0 };
}

function textKind(values: readonly string[], spellings: readonly Spelling[]): FieldKind {
  const isKept = (has: (text: string) => boolean): boolean =>
    keeps(spellings, has, shareOf(values, has) >= SOMETIMES);
  const marks = [...EDGE_MARKS];
  return {
    type: 'text',
    trimStart: marks.filter((mark) => !isKept((text) => text.startsWith(mark))).join(''),
    trimEnd: marks.filter((mark) => !isKept((text) => text.endsWith(mark))).join(''),
    keepsKey: isKept((text) => GLUED_KEY.test(text)),
  };
}

/**
 * The kind of a field with these training values. `spellings` tell what values alone cannot: which
 * printed signs and marks are kept, and whether `05/03` is in March, as it is without them, or May.
 */
export function fieldKindOf(
  given: readonly string[],
  spellings: readonly Spelling[] = [],
): FieldKind {
  const values = given.map((value) => value.trim()).filter(Boolean);
  const usually = (test: (value: string) => unknown): boolean => shareOf(values, test) >= USUALLY;
  if (shareOf(values, isoDateOf) === 1) return isoDateKind(spellings);
  if (usually((value) => wholeMention(value, findDates(value)))) return { type: 'date' };
  if (usually((value) => wholeMention(value, findTerms(value)))) return { type: 'term' };
  if (usually(amountOf)) return amountKind(values, spellings);
  const shapes = [...new Set(values.map(shapeOf))];
  if (usually((value) => /^\S*\d\S*$/.test(value)) && shapes.length <= MOST_SHAPES) {
    return { type: 'identifier', shapes };
  }
  return textKind(values, spellings);
}

function amountIn(text: string, { currencies, decimalMark }: KindOf<'amount'>): string | undefined {
  const [amount] = findAmounts(text).sort((a, b) => b.end - b.start - (a.end - a.start));
  if (!amount) return undefined;
  const { start, end, before, after, isNegative } = amount;
  let digits = text.slice(start, end).replace(/ ?([.,]) ?/g, '$1');
  // With one mark and two digits after it, the mark cannot be one of thousands.
  if (decimalMark) digits = digits.replace(/^(\d+)[.,](\d\d)$/, `$1${decimalMark}$2`);
  const kept = (sign: string): string =>
    currencies.includes(sign.replace(/[\s−-]/g, '')) ? sign : '';
  const minus = isNegative && !/[-−]/.test(kept(before)) ? '-' : '';
  return `${minus}${kept(before)}${digits}${kept(after)}`;
}

/** The longest part that has a known shape, unless cutting it out would lose digits. */
function identifierIn(text: string, { shapes }: KindOf<'identifier'>): string | undefined {
  const bare = text.replace(GLUED_KEY, '');
  const parts = shapes.flatMap((shape) => {
    const pattern = shape
      .replace(/[$()*+.?[\\\]^{|}]/g, '\\$&')
      .replace(/[A9]/g, (kind) => (kind === 'A' ? '\\p{L}+' : '\\d+'));
    return [text, bare].flatMap((source) => new RegExp(pattern, 'u').exec(source)?.[0] ?? []);
  });
  const digitsOf = (part: string): string => part.replace(/\D/g, '');
  const whole = parts.filter((part) => digitsOf(part) === digitsOf(text));
  return whole.sort((a, b) => b.length - a.length).at(0) ?? bare;
}

function textIn(text: string, { trimStart, trimEnd, keepsKey }: KindOf<'text'>): string {
  const bare = keepsKey ? text : text.replace(GLUED_KEY, '');
  let [start, end] = [0, bare.length];
  while (start < end && `${trimStart} `.includes(bare[start])) start++;
  while (start < end && `${trimEnd} `.includes(bare[end - 1])) end--;
  return bare.slice(start, end);
}

function partOf(text: string, kind: FieldKind): string | undefined {
  switch (kind.type) {
    case 'text':
      return textIn(text, kind);
    case 'identifier':
      return identifierIn(text, kind);
    case 'amount':
      return amountIn(text, kind);
    case 'date': {
      const date = findDates(text).at(0);
      return date && text.slice(date.start, date.end);
    }
    case 'isoDate':
      return findDates(text, kind.monthFirst).at(0)?.readings[0];
    case 'term':
      return findTerms(text).at(0)?.readings[0];
  }
}

/** The value in an entity's text, such as `31.80` in `RM31.80`; the text itself if none fits. */
export function valueOf(entityText: string, kind: FieldKind): string {
  const text = entityText.trim().replace(/\s+/g, ' ');
  return partOf(text, kind) || text;
}
