// A page's entities and fields, as a user gets them.
import { valueOf } from '../../datasets/entities/fields.js';
import { groupBy } from '../../datasets/split.js';
import type { Word } from '../../documents/page.js';
import { valueKey } from '../../metrics/entities.js';
import type { ExtractorConfig } from './config.js';
import { entitiesOf, groupsOf, linksOf } from './decoding.js';
import type { WordReading } from './readings.js';

/** A field is nearly always there, so a weak guess beats none. A further value must be likely. */
const LEAST_FIELD = 0.1;
const LEAST_FURTHER_VALUE = 0.5;
/** A wrong cut loses one entity and adds two wrong ones, so a word joins on less than even odds. */
const ENTITY_JOIN = 0.25;

export interface Field {
  key: string;
  value: string;
  score: number;
}

export interface Extraction {
  entities: { label: string; score: number; words: number[] }[];
  /** Pairs of `entities`. */
  links: { question: number; answer: number }[];
  fields: Field[];
}

export function textOf(indices: readonly number[], words: readonly Word[]): string {
  return indices.map((index) => words[index].text).join(' ');
}

/** The places of one value add up their odds, under the spelling of the likeliest. */
function pooled(places: readonly Field[]): Field {
  const odds = places.reduce((sum, { score }) => sum + score / (1 - score + 1e-7), 0);
  return {
    ...places.reduce((best, place) => (place.score > best.score ? place : best)),
    score: odds / (1 + odds),
  };
}

/** The best value of each field among `candidates`, and for a repeated field every other likely one. */
export function bestFields(candidates: readonly Field[], { fields }: ExtractorConfig): Field[] {
  return fields.flatMap(({ label, isRepeated }) =>
    [
      ...groupBy(
        candidates.filter(({ key }) => key === label),
        ({ value }) => valueKey(value),
      ).values(),
    ]
      .map(pooled)
      .sort((a, b) => b.score - a.score)
      .filter(({ score }, rank) =>
        rank === 0 ? score >= LEAST_FIELD : isRepeated && score >= LEAST_FURTHER_VALUE,
      ),
  );
}

export function extractionOf(
  readings: readonly WordReading[],
  words: readonly Word[],
  config: ExtractorConfig,
): Extraction {
  const groups = groupsOf(readings, config.fields.length > 0 ? undefined : ENTITY_JOIN);
  const found = entitiesOf(groups);
  const links = linksOf(found, readings);
  const pairs = links.map(({ question, answer, score }) => ({
    key: textOf(found[question].words, words).replace(/[\s:]+$/, ''),
    value: textOf(found[answer].words, words),
    score,
  }));
  const candidates = config.fields.flatMap(({ label, kind }) => {
    const column = 1 + config.labels.indexOf(label);
    return groups
      .filter(({ classes }) => classes[column] >= LEAST_FIELD / 10)
      .map((group) => ({
        key: label,
        value: valueOf(textOf(group.words, words), kind),
        score: group.classes[column],
      }));
  });
  return {
    entities: found.map(({ classIndex, score, words }) => ({
      label: config.labels[classIndex],
      score,
      words,
    })),
    links,
    fields: [...bestFields(candidates, config), ...pairs],
  };
}
