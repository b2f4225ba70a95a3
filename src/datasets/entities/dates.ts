// Dates in text, read as ISO 8601.
import { type Mention, spanOf } from './mentions.js';

const LANGUAGES = ['en', 'de', 'fr', 'es', 'it', 'pt', 'nl'];
/** A year of two digits below this is in the 2000s. */
const CENTURY_PIVOT = 60;

const MONTHS = new Map(
  LANGUAGES.flatMap((language) =>
    (['long', 'short'] as const).flatMap((month) => {
      const names = new Intl.DateTimeFormat(language, { month, timeZone: 'UTC' });
      return Array.from({ length: 12 }, (_, index): [string, number] => [
        names.format(Date.UTC(2000, index)).toLowerCase().replace('.', ''),
        index + 1,
      ]);
    }),
  ),
);

const MONTH = `(?<!\\p{L})(?<month>${[...MONTHS.keys()].join('|')})(?!\\p{L})`;
const DAY = String.raw`(?<!\d)(?<day>\d\d?)(?!\d)(?: ?(?:st|nd|rd|th|er))?`;
const YEAR = String.raw`(?<year>\d{4}|['’]?\d\d)(?!:?\d)`;
const GAP = '[ ,./_-]{0,3}';
const NAMED = [
  `${DAY}${GAP}(?:day )?(?:(?:of|de) )?${MONTH}${GAP}(?:(?:of|de) )?${YEAR}`,
  `${MONTH}${GAP}${DAY}${GAP}${YEAR}`,
  String.raw`(?<!\d)(?<year>\d{4})[/-]${MONTH}[/-]${DAY}`,
].map((pattern) => new RegExp(pattern, 'giu'));
const NUMERIC = [
  /(?<!\d[./]?)(\d{4}|\d\d?) ?([./-]) ?(\d\d?) ?\2 ?(\d{4}|\d\d?)(?!\d|\2\d)/g,
  /(?<!\d)(\d{4}) ?([年년]) ?(\d\d?) ?[月월] ?(\d\d?) ?[日일]/g,
  /(?<!\d)((?:19|20)\d\d)()(\d\d)(\d\d)(?!\d)/g,
];

/** None, if there is no such day. */
function isoOf(year: string, month: number | string, day: string): string[] {
  const digits = year.replace(/\D/g, '');
  if (!/^((19|2\d)?\d\d)$/.test(digits) || day.length > 2) return [];
  const century = digits.length === 4 ? 0 : Number(digits) < CENTURY_PIVOT ? 2000 : 1900;
  const date = new Date(Date.UTC(century + Number(digits), Number(month) - 1, Number(day)));
  return date.getUTCMonth() === Number(month) - 1 ? [date.toISOString().slice(0, 10)] : [];
}

/** In the order of their starts. `05/03/2017` is first read as in March, unless `monthFirst`. */
export function findDates(text: string, monthFirst = false): Mention[] {
  const named = NAMED.flatMap((pattern) => [...text.matchAll(pattern)]).map((match) => {
    const { year, month, day } = match.groups ?? {};
    return { ...spanOf(match), readings: isoOf(year, MONTHS.get(month.toLowerCase()) ?? 0, day) };
  });
  const numeric = NUMERIC.flatMap((pattern) => [...text.matchAll(pattern)]).map((match) => {
    const [, a, , b, c] = match;
    const yearLast = [isoOf(c, b, a), isoOf(c, a, b)];
    if (monthFirst) yearLast.reverse();
    return { ...spanOf(match), readings: [...yearLast.flat(), ...isoOf(a, b, c)] };
  });
  return [...named, ...numeric]
    .filter(({ readings }) => readings.length > 0)
    .sort((a, b) => a.start - b.start);
}

/** Spreadsheets and databases export a date with a time of midnight. */
export function isoDateOf(value: string): string | undefined {
  return /^(\d{4}-\d\d-\d\d)([T ]00:00(:00(\.0+)?)?Z?)?$/.exec(value.trim())?.[1];
}
