// From what the model says of each word to whole entities, and to the links between them.
import { groupBy } from '../../datasets/split.js';
import { indexOfLargest } from '../../metrics/classification.js';
import type { WordReading } from './readings.js';

/** An answer may have two questions, as a table's cell has a row and a column. */
const LEAST_LINK = 0.35;

export interface FoundEntity {
  classIndex: number;
  score: number;
  words: number[];
}

/** The probabilities of no class, and then of each class. */
export function classesOf({ tags }: WordReading): number[] {
  return Array.from({ length: (tags.length + 1) / 2 }, (_, at) =>
    at === 0 ? tags[0] : tags[2 * at - 1] + tags[2 * at],
  );
}

/** The word that `word` goes on from, if it does not begin an entity. */
function parentOf(
  readings: readonly WordReading[],
  word: number,
  leastJoin: number,
): number | undefined {
  const { tags, previous } = readings[word];
  if (word === 0) return undefined;
  if (previous) {
    const inside = tags.reduce((sum, p, tag) => sum + (tag > 0 && tag % 2 === 0 ? p : 0), 0);
    return (inside + 1 - previous.none) / 2 > leastJoin && previous.word < word
      ? previous.word
      : undefined;
  }
  const [tag, before] = [tags, readings[word - 1].tags].map(indexOfLargest);
  return tag > 0 && tag % 2 === 0 && Math.ceil(before / 2) === tag / 2 ? word - 1 : undefined;
}

/** Every word is in one group, which it joins from the probability `leastJoin` up. A group's `classes` are its words' mean. */
export function groupsOf(
  readings: readonly WordReading[],
  leastJoin = 0.5,
): { words: number[]; classes: number[] }[] {
  const roots: number[] = [];
  for (const word of readings.keys())
    roots.push(roots[parentOf(readings, word, leastJoin) ?? -1] ?? word);
  return [...groupBy([...readings.keys()], (word) => String(roots[word])).values()].map(
    (words) => ({
      words,
      classes: words
        .map((word) => classesOf(readings[word]))
        .reduce((sums, own) => sums.map((sum, at) => sum + own[at]))
        .map((sum) => sum / words.length),
    }),
  );
}

export function entitiesOf(groups: ReturnType<typeof groupsOf>): FoundEntity[] {
  return groups.flatMap(({ words, classes }) => {
    const best = indexOfLargest(classes);
    return best === 0 ? [] : { classIndex: best - 1, score: classes[best], words };
  });
}

/** Pairs of `entities`, by their answers' order. */
export function linksOf(
  entities: readonly FoundEntity[],
  readings: readonly WordReading[],
): { question: number; answer: number; score: number }[] {
  const owners = new Map(
    entities.flatMap(({ words }, index) => words.map((word) => [word, index] as const)),
  );
  return entities.flatMap(({ words, classIndex }, answer) => {
    const scores = new Map<number, number>();
    for (const [word, probability] of words.flatMap((own) => readings[own].questions)) {
      const question = owners.get(word);
      if (question === undefined || entities[question].classIndex === classIndex) continue;
      scores.set(question, (scores.get(question) ?? 0) + probability / words.length);
    }
    return [...scores]
      .filter(([, score]) => score >= LEAST_LINK)
      .map(([question, score]) => ({ question, answer, score }));
  });
}
