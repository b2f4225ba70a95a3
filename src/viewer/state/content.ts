// A page as it is shown: what the models found, with each part that the user corrected in its place.
import type { Entity, Field, PageResult, Region } from '../../analysis/result.js';
import type { Word } from '../../documents/page.js';
import { unionOf } from '../../geometry/box.js';
import type { Correction } from '../../server/corrections/correction.js';

export type Link = [question: number, answer: number];

export interface Content {
  class?: PageResult['class'];
  /** Without the regions of left-over words, which no model found and none should learn. */
  regions?: Region[];
  words: Word[];
  entities?: Entity[];
  links: Link[];
  fields?: Field[];
}

const CERTAIN = { score: 1 };

function correctedEntities({ entities, words = [] }: Correction): Entity[] | undefined {
  return entities?.map((entity) => ({
    ...entity,
    ...CERTAIN,
    text: entity.words.map((word) => words[word].text).join(' '),
    box: unionOf(entity.words.map((word) => words[word].box)),
  }));
}

function fieldsOfLinks(links: readonly Link[], entities: readonly Entity[]): Field[] {
  return links.map(([question, answer]) => ({
    key: entities[question].text.replace(/[\s:]+$/, ''),
    value: entities[answer].text,
    ...CERTAIN,
    entities: [question, answer],
  }));
}

export function contentOf(result?: PageResult, correction?: Correction): Content {
  const entities = correction && correctedEntities(correction);
  const found = result?.fields;
  const links = entities
    ? correction.links
    : found?.flatMap((f) => (f.entities ? [f.entities] : []));
  const fields = entities
    ? [...(found ?? []).filter((field) => !field.entities), ...fieldsOfLinks(links ?? [], entities)]
    : found;
  return {
    class: correction?.class ? { label: correction.class, ...CERTAIN } : result?.class,
    regions:
      correction?.regions?.map((region) => ({ ...region, ...CERTAIN })) ??
      result?.regions?.filter(({ score }) => score > 0),
    words: (entities ? correction.words : (result?.words ?? correction?.words)) ?? [],
    entities: entities ?? result?.entities,
    links: links ?? [],
    fields: correction?.fields?.map((field) => ({ ...field, ...CERTAIN })) ?? fields,
  };
}
