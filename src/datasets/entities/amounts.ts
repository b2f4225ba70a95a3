// Numbers in text, as any country writes them, with their currency signs.
import { type Mention, spanOf, wholeMention } from './mentions.js';

const CODES = [...Intl.supportedValuesOf('currency'), 'RM', 'RMB', 'Rs', 'Rp', 'kr', 'Fr', 'zł'];
const CURRENCY = `(?:(?:(?<!\\p{L})[A-Z]{1,2})?\\p{Sc}|(?<!\\p{L})(?:${CODES.join('|')})\\.?(?!\\p{L}))`;
const CURRENCY_BEFORE = new RegExp(`${CURRENCY} ?[-−]?$`, 'u');
const CURRENCY_AFTER = new RegExp(`^ ?${CURRENCY}`, 'u');
/** A currency sign, with a space and a minus, takes at most this many characters. */
const REACH = 8;

/** Not a part of a longer number, a date or a time. */
const alone = (number: string): RegExp =>
  new RegExp(`(?<!\\d[.,'’/:-]?)(?:${number})(?![.,'’/:-]?\\d)`, 'gu');
const PLAIN = alone(String.raw`\d+(?:[.,'’]\d+)*|(?<![\p{L}.])\.\d+`);
/** `1 234,50`, and OCR's `31. 80`. Either may also be two numbers. */
const SPACED = alone(
  String.raw`\d{1,3}(?:\s\d{3})+(?:[.,]\d+)?|\d+(?:[.,]\d{3})*(?: [.,] ?|[.,] )\d\d`,
);
const WHOLE_PART = /^(\d*|[1-9]\d{0,2}(\D)(\d{2,3}\2)*\d{3})$/;

/** Its span is that of the digits. The readings have no sign. */
export interface Amount extends Mention {
  isNegative: boolean;
  /** The currency sign before or after the digits, with any space or minus between. */
  before: string;
  after: string;
}

function readingsOf(written: string): string[] {
  const number = written.replace(/ ?([.,]) ?/g, '$1');
  const normal = (whole: string, decimals = ''): string[] => {
    if (!WHOLE_PART.test(whole)) return [];
    const digits = whole.replace(/\D/g, '').replace(/^0+/, '') || '0';
    return [`${digits}.${decimals}`.replace(/\.?0*$/, '')];
  };
  const [, whole, mark, decimals] = /^(.*)([.,])(\d+)$/.exec(number) ?? [];
  return [...normal(number), ...(mark && !whole.includes(mark) ? normal(whole, decimals) : [])];
}

/** In the order of their starts. Those with spaces in them overlap their own parts. */
export function findAmounts(text: string): Amount[] {
  return [...text.matchAll(SPACED), ...text.matchAll(PLAIN)]
    .map((match) => {
      const { start, end } = spanOf(match);
      const lead = text.slice(Math.max(0, start - REACH), start);
      const before = CURRENCY_BEFORE.exec(lead)?.[0] ?? '';
      const after = CURRENCY_AFTER.exec(text.slice(end, end + REACH))?.[0] ?? '';
      const isNegative =
        /[-−]$/.test(before) ||
        /(?<![\p{L}\p{N}-])[-−]$/u.test(lead.slice(0, lead.length - before.length));
      return { start, end, readings: readingsOf(match[0]), isNegative, before, after };
    })
    .filter(({ readings }) => readings.length > 0)
    .sort((a, b) => a.start - b.start);
}

/** The amount that a value is. A number with leading zeros is an identifier. */
export function amountOf(value: string): Amount | undefined {
  return findAmounts(value).find(({ start, end, before, after }) => {
    const signed = { start: start - before.length, end: end + after.length };
    return !/^0\d+$/.test(value.slice(start, end)) && wholeMention(value, [signed]);
  });
}
