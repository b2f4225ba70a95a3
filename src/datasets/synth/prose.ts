// Made-up text, with the word lengths, capitals, numbers and punctuation of real text.
import type { Random } from '../../tensor/random.js';
import { CONTENT_WORDS, FUNCTION_WORDS, MONTHS, SYLLABLES } from './vocabulary.js';

/** From `low` to `high`, both included. */
export function between(random: Random, low: number, high: number): number {
  return low + random.integer(high - low + 1);
}

export function repeat<T>(count: number, make: (index: number) => T): T[] {
  return Array.from({ length: count }, (_, index) => make(index));
}

export function capitalise(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

export function titleCase(text: string): string {
  return text.replace(/\b[a-z]{4,}/g, capitalise);
}

export function digits(random: Random, count: number): string {
  return repeat(count, (index) => between(random, index === 0 ? 1 : 0, 9)).join('');
}

export function acronym(random: Random, length = between(random, 2, 4)): string {
  return repeat(length, () => random.pick([...'AABCCDDEFGHILMMNOPPRRSSTTUVW'])).join('');
}

export function properName(random: Random): string {
  return capitalise(repeat(random.pick([2, 2, 2, 3]), () => random.pick(SYLLABLES)).join(''));
}

export function person(random: Random): string {
  const initial = random.chance(0.4) ? ` ${acronym(random, 1)}.` : '';
  const first = random.chance(0.7) ? properName(random) : `${acronym(random, 1)}.`;
  return `${first}${initial} ${properName(random)}`;
}

export function organisation(random: Random): string {
  const kind = random.pick(['Inc.', 'Company', 'Ltd', 'Institute', 'University', 'Group', '& Co.']);
  return `${properName(random)} ${capitalise(random.pick(CONTENT_WORDS))} ${kind}`;
}

export function year(random: Random): string {
  return String(between(random, 1968, 2024));
}

export function date(random: Random): string {
  const day = between(random, 1, 28);
  return random.chance(0.5)
    ? `${random.pick(MONTHS)} ${day}, ${year(random)}`
    : `${between(random, 1, 12)}/${day}/${year(random).slice(2)}`;
}

export function amount(random: Random, length = between(random, 2, 7)): string {
  return digits(random, length).replace(/\B(?=(\d{3})+$)/g, ',');
}

export function telephone(random: Random): string {
  return `(${digits(random, 3)}) 555-01${digits(random, 2)}`;
}

export function addressLines(random: Random): string[] {
  return [
    person(random),
    ...(random.chance(0.7) ? [organisation(random)] : []),
    `${digits(random, 3)} ${properName(random)} ${random.pick(['Street', 'Avenue', 'Road'])}`,
    `${properName(random)}, ${acronym(random, 2)} ${digits(random, 5)}`,
  ];
}

/** A heading's or a label's words: no number, no full stop. */
export function phrase(random: Random, fewest: number, most: number): string {
  const count = between(random, fewest, most);
  const words = repeat(count, (index) => {
    const joins = index % 2 === 1 && index < count - 1 && random.chance(0.55);
    return random.pick(joins ? ['of', 'and', 'in', 'for', 'of the', 'on', 'to'] : CONTENT_WORDS);
  });
  return capitalise(words.join(' '));
}

const ASIDES: ((random: Random) => string)[] = [
  (random) => acronym(random),
  (random) => `(${acronym(random)})`,
  (random) => `[${between(random, 1, 40)}]`,
  (random) => `(${properName(random)} et al., ${year(random)})`,
  (random) => `${between(random, 1, 99)}%`,
  (random) => String(between(random, 1, 120)),
  (random) => `(p ${random.pick(['<', '='])} 0.0${between(random, 1, 5)})`,
  (random) => `(${random.pick(['Figure', 'Table', 'Fig.'])} ${between(random, 1, 6)})`,
  (random) => `$${amount(random, between(random, 2, 4))}`,
  (random) => `"${random.pick(CONTENT_WORDS)}"`,
  properName,
  year,
];

export function sentence(random: Random, count = between(random, 8, 28)): string {
  const words = repeat(count, (index) => {
    const draw = random.uniform();
    if (draw < 0.43 && index < count - 1) return random.pick(FUNCTION_WORDS);
    const word = draw > 0.93 ? random.pick(ASIDES)(random) : random.pick(CONTENT_WORDS);
    return index < count - 1 && random.chance(0.09) ? `${word},` : word;
  });
  return `${capitalise(words.join(' '))}.`;
}

/** Sentences of about `count` words in all. */
export function prose(random: Random, count: number): string {
  const sentences: string[] = [];
  for (let left = Math.round(count); left > 0;) {
    const length = left < 30 ? Math.max(left, 3) : between(random, 8, 26);
    sentences.push(sentence(random, length));
    left -= length;
  }
  return sentences.join(' ');
}

export function reference(random: Random): string {
  const authors = repeat(
    between(random, 1, 6),
    () => `${properName(random)} ${acronym(random, between(random, 1, 2))}`,
  );
  const source = `${titleCase(phrase(random, 1, 3))} ${year(random)}, ${digits(random, 2)}:`;
  return `${authors.join(', ')}. ${phrase(random, 5, 13)}. ${source}${digits(random, 3)}-${digits(random, 3)}.`;
}
