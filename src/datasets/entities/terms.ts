// Lengths of time in English text, such as "three (3) years", read as "3 years".
import { type Mention, spanOf } from './mentions.js';

const UNITS = `one two three four five six seven eight nine ten eleven twelve thirteen fourteen
  fifteen sixteen seventeen eighteen nineteen`.split(/\s+/);
const TENS = 'twenty thirty forty fifty sixty seventy eighty ninety'.split(' ');
const NUMBERS = new Map([
  ...UNITS.map((name, index) => [name, index + 1] as const),
  ...TENS.map((name, index) => [name, 10 * index + 20] as const),
]);

const WORD = `(?:${[...NUMBERS.keys(), 'hundred'].join('|')})\\b`;
const IN_WORDS = `\\b${WORD}(?:(?:[ -]| and )${WORD}){0,3}`;
const IN_DIGITS = String.raw`(?<!\d[.,]?)\d+(?:\.\d+)?`;
const COUNT = `${IN_WORDS}|${IN_DIGITS}`;
const TERM = new RegExp(
  `(${COUNT})(?: ?\\( ?(?:${COUNT}) ?\\)|\\))?[ _-]{0,2}(?:calendar )?(year|month|week|day)s?\\b`,
  'gi',
);

function countOf(written: string): number {
  if (/^\d/.test(written)) return Number(written);
  return written
    .split(/[ -]/)
    .reduce((sum, word) => (word === 'hundred' ? sum * 100 : sum + (NUMBERS.get(word) ?? 0)), 0);
}

export function findTerms(text: string): Mention[] {
  return [...text.matchAll(TERM)].map((match) => {
    const count = countOf(match[1].toLowerCase());
    const reading = `${count} ${match[2].toLowerCase()}${count === 1 ? '' : 's'}`;
    return { ...spanOf(match), readings: [reading] };
  });
}
