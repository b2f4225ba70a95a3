// Precision, recall and F1 of entities, fields and pairs: things that are right or wrong as a whole.
import { type MatchCounts, pooledScores, type PrecisionRecall } from './matching.js';

/** Two are the same if both their labels and their keys are. */
export interface Keyed {
  label: string;
  key: string;
}

export interface SetScores extends PrecisionRecall {
  classes: Record<string, PrecisionRecall & { expected: number }>;
}

export interface TaggedEntity {
  label: string;
  words: number[];
}

/** Compares each sample's things as multisets, and pools the counts of all samples. */
export function scoreSets(
  samples: readonly { truths: readonly Keyed[]; found: readonly Keyed[] }[],
): SetScores {
  const tallies = new Map<string, MatchCounts>();
  const tallyOf = (label: string): MatchCounts => {
    const tally = tallies.get(label) ?? { matches: 0, detections: 0, truths: 0 };
    tallies.set(label, tally);
    return tally;
  };
  const idOf = ({ label, key }: Keyed): string => JSON.stringify([label, key]);
  for (const { truths, found } of samples) {
    const unmatched = new Map<string, number>();
    for (const truth of truths) {
      tallyOf(truth.label).truths++;
      unmatched.set(idOf(truth), (unmatched.get(idOf(truth)) ?? 0) + 1);
    }
    for (const one of found) {
      const left = unmatched.get(idOf(one)) ?? 0;
      tallyOf(one.label).detections++;
      if (left === 0) continue;
      tallyOf(one.label).matches++;
      unmatched.set(idOf(one), left - 1);
    }
  }
  const classes = [...tallies].map(
    ([label, tally]) => [label, { expected: tally.truths, ...pooledScores([tally]) }] as const,
  );
  return { ...pooledScores([...tallies.values()]), classes: Object.fromEntries(classes) };
}

/** The key of an entity with these words, in whatever order. */
export function entityKey(words: readonly number[]): string {
  return [...words].sort((a, b) => a - b).join(' ');
}

/** The key of a field's value: its text, case and spaces aside. */
export function valueKey(text: string): string {
  return text.normalize().toLowerCase().replace(/\s+/g, '');
}

/** The entities in BIO or BIOES tags. As in seqeval's default mode, a stray `I-` or `E-` opens one. */
export function entitiesOfTags(tags: readonly string[]): TaggedEntity[] {
  const entities: TaggedEntity[] = [];
  let open: TaggedEntity | undefined;
  for (const [index, tag] of tags.entries()) {
    const [prefix, label] = [tag[0], tag.slice(2)];
    if (tag === 'O' || 'BS'.includes(prefix) || open?.label !== label) open = undefined;
    if (tag === 'O') continue;
    if (!open) entities.push((open = { label, words: [] }));
    open.words.push(index);
    if ('ES'.includes(prefix)) open = undefined;
  }
  return entities;
}
