import { createHash } from 'node:crypto';
import { basename, resolve } from 'node:path';

const VALIDATION_SHARE = 1 / 8;
/** More files than this would only slow each epoch down. */
const MOST_PER_GROUP = 500;

export interface Split<T> {
  training: T[];
  validation: T[];
}

export function groupBy<T>(items: readonly T[], keyOf: (item: T) => string): Map<string, T[]> {
  const groups = new Map<string, T[]>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key) ?? [];
    group.push(item);
    groups.set(key, group);
  }
  return groups;
}

/**
 * Sets aside an eighth of each label's files: at least one, unless it has only one. A file's pages
 * stay together. The choice rests on the seed and the files' names, not on where the data lives.
 */
export function setAside<T extends { path: string; label: string }>(
  samples: readonly T[],
  seed: number,
): Split<T> {
  const aside = new Set<string>();
  for (const group of groupBy(samples, ({ label }) => label).values()) {
    const files = [...new Set(group.map(({ path }) => path))]
      .map((path) => ({
        path,
        key: createHash('sha256')
          .update(`${seed}:${basename(path)}`)
          .digest(),
      }))
      .sort((a, b) => a.key.compare(b.key));
    const wanted = Math.max(1, Math.round(files.length * VALIDATION_SHARE));
    const count = Math.min(wanted, MOST_PER_GROUP, files.length - 1);
    for (const { path } of files.slice(0, count)) aside.add(path);
  }
  return {
    training: samples.filter(({ path }) => !aside.has(path)),
    validation: samples.filter(({ path }) => aside.has(path)),
  };
}

/** A group's samples as `setAside` takes them. A group that is one long file can only be split by its pages. */
export function unitsOf<T extends { path: string; page?: number }>(
  label: string,
  group: readonly T[],
): { sample: T; label: string; path: string }[] {
  const isOneFile = group.every(({ path }) => path === group[0].path);
  return group.map((sample) => ({
    sample,
    label,
    path: isOneFile ? `${sample.path}#${sample.page}` : sample.path,
  }));
}

export type SplitName = 'train' | 'validation' | 'test';

/** The split that a folder, a list or a cell is named for. */
export function splitNamed(name: string): SplitName | undefined {
  if (/^train(ing)?$/i.test(name)) return 'train';
  if (/^(val|valid|validation|dev)$/i.test(name)) return 'validation';
  return /^test(ing)?$/i.test(name) ? 'test' : undefined;
}

/** The samples to score: the test part if there is one; or else the validation part; or else all. */
export function partToScore<T extends { split?: SplitName }>(
  samples: readonly T[],
): { split?: SplitName; samples: T[] } {
  const split = (['test', 'validation'] as const).find((name) =>
    samples.some((sample) => sample.split === name),
  );
  return { split, samples: samples.filter((sample) => !split || sample.split === split) };
}

/** A document, or a page of it, from one of several sets. */
interface Member {
  path: string;
  page?: number;
  set: string;
  split?: SplitName;
}

/** The samples to train and validate on: never a test part, and `given` in place of any validation part. */
export function withValidation<T extends Member>(samples: readonly T[], given?: readonly T[]): T[] {
  const usable = samples.filter(({ split }) => split !== 'test');
  if (!given) return usable;
  const hasPart = given.some(({ split }) => split === 'validation');
  const chosen = given.filter(({ split }) => !hasPart || split === 'validation');
  const keyOf = ({ path, page }: T): string => `${page}:${resolve(path)}`;
  const taken = new Set(chosen.map(keyOf));
  return [
    ...chosen.map((sample) => ({ ...sample, split: 'validation' })),
    ...usable.filter((sample) => sample.split !== 'validation' && !taken.has(keyOf(sample))),
  ];
}

/** Each set gives its own validation part, or has an eighth of its files set aside, unless one `isGiven`. */
export function splitSets<T extends Member>(
  samples: readonly T[],
  seed: number,
  isGiven = false,
): Split<T> {
  const aside = new Set(samples.filter(({ split }) => split === 'validation'));
  for (const group of isGiven ? [] : groupBy(samples, ({ set }) => set).values()) {
    if (group.some((sample) => aside.has(sample))) continue;
    for (const { sample } of setAside(unitsOf('', group), seed).validation) aside.add(sample);
  }
  return { training: samples.filter((sample) => !aside.has(sample)), validation: [...aside] };
}
