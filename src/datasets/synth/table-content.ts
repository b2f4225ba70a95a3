// What a table says: its columns and its rows, apart from how they are ruled.
import type { Random } from '../../tensor/random.js';
import {
  acronym,
  amount,
  between,
  date,
  digits,
  person,
  phrase,
  prose,
  repeat,
  year,
} from './prose.js';
import type { Align } from './typeset.js';
import { UNITS } from './vocabulary.js';

export type TableGenre = 'data' | 'financial' | 'wordy';

export interface Column {
  /** The least width that its entries need, in ems. */
  ems: number;
  /** Its share of any width that is left over. */
  stretch: number;
  align: Align;
  wraps: boolean;
  head: string;
  entry: () => string;
}

export interface Row {
  role: 'head' | 'section' | 'item' | 'total';
  entries: { text: string; span: number }[];
}

/** Kinds of short entry, each with its width in ems. */
const ENTRIES: [number, (random: Random) => string][] = [
  [3, (random) => digits(random, between(random, 1, 3))],
  [3.2, (random) => random.uniform(0, 99).toFixed(1)],
  [3.2, (random) => random.uniform(0, 9).toFixed(2)],
  [3.6, (random) => (random.chance(0.15) ? '<0.001' : random.uniform().toFixed(3))],
  [3.6, (random) => `${random.uniform(0, 99).toFixed(1)}%`],
  [5.4, (random) => `${between(random, 1, 140)} (${random.uniform(0, 99).toFixed(1)})`],
  [5.6, (random) => `${random.uniform(0, 99).toFixed(1)} ± ${random.uniform(0, 9).toFixed(1)}`],
  [
    8.2,
    (random) =>
      `${random.uniform(0, 3).toFixed(2)} (${random.uniform().toFixed(2)}–${random.uniform(1, 5).toFixed(2)})`,
  ],
  [4.4, (random) => amount(random, between(random, 3, 6))],
  [3, (random) => random.pick(['Yes', 'No', 'NA', 'X', '+', 'ND'])],
  [5, (random) => `${acronym(random, 2)}-${digits(random, 3)}`],
  [6, (random) => phrase(random, 1, 1)],
];

function dataColumns(random: Random): () => Column {
  const usual = random.pick(ENTRIES);
  const align = random.pick(['centre', 'centre', 'left', 'right'] as const);
  const longestHead = random.pick([1, 2, 3]);
  return () => {
    const [ems, entry] = random.chance(0.55) ? usual : random.pick(ENTRIES);
    const name = ems < 4 && random.chance(0.5) ? acronym(random) : phrase(random, 1, longestHead);
    const head = random.chance(0.25) ? `${name} ${random.pick(UNITS)}` : name;
    return { ems, stretch: 1, align, wraps: false, head, entry: () => entry(random) };
  };
}

function financialColumns(random: Random): () => Column {
  const length = between(random, 3, 7);
  const stretch = random.pick([0, 0.1, 0.3]);
  const byYear = random.chance(0.6);
  let latest = Number(year(random));
  const entry = (): string => {
    const value = amount(random, between(random, Math.max(1, length - 3), length));
    return random.chance(0.07) ? '–' : random.chance(0.15) ? `(${value})` : value;
  };
  return () => {
    const head = byYear ? String(latest--) : phrase(random, 1, 3);
    return { ems: 2.8 + 0.55 * length, stretch, align: 'right', wraps: false, head, entry };
  };
}

function wordyColumns(random: Random): () => Column {
  const short = dataColumns(random);
  let count = 0;
  return () => {
    if (count++ > 0 && random.chance(0.35)) return { ...short(), align: 'left', stretch: 0.3 };
    const longest = random.pick([3, 6, 12, 24]);
    const entry = (): string =>
      longest < 10 ? phrase(random, 1, longest) : prose(random, between(random, 3, longest));
    return {
      ems: 8,
      stretch: longest / 4,
      align: 'left',
      wraps: true,
      head: phrase(random, 1, 2),
      entry,
    };
  };
}

/** A stub and as many other columns as suit the genre and fit in `ems`, with `gap` between them. */
export function chooseColumns(
  random: Random,
  genre: TableGenre,
  ems: number,
  gap: number,
): Column[] {
  const financial = genre === 'financial';
  const longest = financial ? 6 : random.pick([1, 2, 4]);
  const label = random.pick([
    person,
    date,
    ...repeat(financial ? 40 : 10, () => () => phrase(random, 1, longest)),
  ]);
  const stub: Column = {
    ems: Math.min(ems * 0.38, financial ? 15 : 5 + 2 * longest),
    stretch: financial ? 2 : random.uniform(0.5, 2.5),
    align: 'left',
    wraps: genre === 'wordy' || random.chance(0.25),
    head: random.chance(financial ? 0.7 : 0.25) ? '' : phrase(random, 1, 2),
    entry: () => label(random),
  };
  const next = { data: dataColumns, financial: financialColumns, wordy: wordyColumns }[genre](
    random,
  );
  const wanted =
    genre === 'data'
      ? between(random, 2, Math.max(3, Math.round(ems / 6)))
      : random.pick([1, 2, 2, 3, 3, 4, financial ? 6 : 4]);
  const columns = [stub];
  for (let left = ems - stub.ems - gap; columns.length <= wanted;) {
    const column = next();
    left -= column.ems + gap;
    if (left < 0 && columns.length > 1) break;
    columns.push(column);
  }
  return columns;
}

export function headRows(random: Random, columns: readonly Column[]): Row[] {
  const heads: Row = {
    role: 'head',
    entries: columns.map(({ head }) => ({ text: head, span: 1 })),
  };
  if (columns.length < 3 || !random.chance(0.35)) return random.chance(0.06) ? [] : [heads];
  const entries = [{ text: '', span: 1 }];
  const usual = between(random, 2, 4);
  for (let left = columns.length - 1; left > 0;) {
    const span = left - usual < 2 ? left : usual;
    entries.push({ text: phrase(random, 1, 3), span });
    left -= span;
  }
  return [{ role: 'head', entries }, heads];
}

export function bodyRows(
  random: Random,
  genre: TableGenre,
  columns: readonly Column[],
  count: number,
): Row[] {
  const sectioned = count > 5 && random.chance(genre === 'financial' ? 0.6 : 0.3);
  const totalled = random.chance(genre === 'financial' ? 0.8 : 0.1);
  const emptiness = random.pick([0, 0, 0, 0.08, 0.3]);
  const row = (role: Row['role']): Row => {
    if (role === 'section')
      return { role, entries: [{ text: phrase(random, 1, 4), span: columns.length }] };
    const entries = columns.map(({ entry }, index) => ({
      text: index > 0 && random.chance(emptiness) ? '' : entry(),
      span: 1,
    }));
    if (role === 'total') entries[0].text = `Total ${phrase(random, 0, 2).toLowerCase()}`;
    return { role, entries };
  };
  const rows: Row[] = [];
  while (rows.length < count) {
    const left = count - rows.length;
    const size = sectioned && left > 9 ? between(random, 3, 7) : left;
    rows.push(
      ...repeat(size, (index) =>
        row(
          sectioned && index === 0 ? 'section' : totalled && index === size - 1 ? 'total' : 'item',
        ),
      ),
    );
  }
  return rows;
}
