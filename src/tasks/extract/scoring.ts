import { entityKey, scoreSets, valueKey, type Keyed } from '../../metrics/entities.js';
import type { ExtractorConfig } from './config.js';
import type { ReadDocument } from './documents.js';
import { bestFields, type Extraction } from './extraction.js';

type Scores = ReturnType<typeof scoreSets>;
type Judged = Record<'truths' | 'found', Keyed[]>;

/** Of fields where the data has values, and of entities where it has not. */
export interface ExtractionScores extends Scores {
  samples: number;
  /** Of questions with their answers, where the data has links. Both must have exactly their words. */
  pairs?: Pick<Scores, 'precision' | 'recall' | 'f1'> & { expected: number };
}

/** What cannot have been found, since its words were not read. */
const unread = (label: string): Keyed => ({ label, key: 'unread' });

function judgeFields(
  { values = {} }: ReadDocument,
  extractions: readonly Extraction[],
  config: ExtractorConfig,
): Judged {
  const found = bestFields(
    extractions.flatMap(({ fields }) => fields),
    config,
  );
  return {
    truths: Object.entries(values).flatMap(([label, own]) =>
      own.map((value) => ({ label, key: valueKey(value) })),
    ),
    found: found.map(({ key, value }) => ({ label: key, key: valueKey(value) })),
  };
}

function judgeEntities({ pages, lost }: ReadDocument, extractions: readonly Extraction[]): Judged {
  const keyed = (some: readonly { entities: { label: string; words: number[] }[] }[]): Keyed[] =>
    some.flatMap(({ entities }, page) =>
      entities.map(({ label, words }) => ({ label, key: `${page}:${entityKey(words)}` })),
    );
  return { truths: [...keyed(pages), ...lost.labels.map(unread)], found: keyed(extractions) };
}

function judgePairs({ pages, lost }: ReadDocument, extractions: readonly Extraction[]): Judged {
  const keyed = (
    some: readonly Pick<Extraction, 'links'>[],
    of: readonly { entities: { words: number[] }[] }[],
  ): Keyed[] =>
    some.flatMap(({ links }, page) =>
      links.map(({ question, answer }) => ({
        label: 'pair',
        key: [
          page,
          ...[question, answer].map((index) => entityKey(of[page].entities[index].words)),
        ].join(':'),
      })),
    );
  const truths = pages.map(({ links }) => ({
    links: links.map(([question, answer]) => ({ question, answer })),
  }));
  return {
    truths: [...keyed(truths, pages), ...Array<Keyed>(lost.links).fill(unread('pair'))],
    found: keyed(extractions, extractions),
  };
}

/** Each document comes with what was extracted from each of its pages. */
export function scoreExtractions(
  results: readonly (readonly [ReadDocument, readonly Extraction[]])[],
  config: ExtractorConfig,
): ExtractionScores {
  const scores = scoreSets(
    results.map(([document, found]) =>
      (document.values ? judgeFields : judgeEntities)(document, found, config),
    ),
  );
  const judgedPairs = results
    .filter(([{ values }]) => !values)
    .map(([document, found]) => judgePairs(document, found));
  const expected = judgedPairs.reduce((sum, { truths }) => sum + truths.length, 0);
  const { precision, recall, f1 } = scoreSets(judgedPairs);
  return {
    samples: results.length,
    ...scores,
    ...(expected > 0 && { pairs: { expected, precision, recall, f1 } }),
  };
}
