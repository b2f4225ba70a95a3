// Each edit gives the parts of a page's correction that it replaces.
import { isQuestion, linksOf } from '../../datasets/entities/links.js';
import type { Box } from '../../geometry/box.js';
import type { Correction } from '../../server/corrections/correction.js';
import type { Lesson } from '../../server/corrections/labels.js';
import type { Content, Link } from './content.js';

export type Edit = Partial<Correction>;
type Labelled = NonNullable<Correction['entities']>[number];

export function withRegions(regions: readonly { label: string; box: Box }[]): Edit {
  return { regions: regions.map(({ label, box }) => ({ label, box })) };
}

export function withFields(fields: readonly { key: string; value: string }[]): Edit {
  return { fields: fields.map(({ key, value }) => ({ key, value })) };
}

/** The links that training would keep: from a question to an answer. */
export function validLinks(links: readonly Link[], entities: readonly Labelled[]): Link[] {
  const ends = entities.map(({ label }, id) => ({ id, label }));
  return linksOf(links, ends).filter(([question]) => isQuestion(entities[question].label));
}

/** An entity with no words goes, and its links with it. */
export function withEntities(all: readonly Labelled[], links: readonly Link[]): Edit {
  const kept = all.filter(({ words }) => words.length > 0);
  const moved = links
    .map((link) => link.map((end) => kept.indexOf(all[end])) as Link)
    .filter((link) => !link.includes(-1));
  return {
    entities: kept.map(({ label, words }) => ({ label, words })),
    links: validLinks(moved, kept),
  };
}

/** Puts `entity` at `index`, which may be the end. It takes its words from the others. */
export function withEntity(
  { entities = [], links }: Content,
  index: number,
  entity: Labelled,
): Edit {
  const all = entities.map(({ label, words }) => ({
    label,
    words: words.filter((word) => !entity.words.includes(word)),
  }));
  all[index] = entity;
  return withEntities(all, links);
}

/** The words whose middles are in a box. */
export function wordsIn({ words }: Content, [x1, y1, x2, y2]: Box): number[] {
  return [...words.keys()].filter((word) => {
    const [left, top, right, bottom] = words[word].box;
    const [x, y] = [(left + right) / 2, (top + bottom) / 2];
    return x1 <= x && x <= x2 && y1 <= y && y <= y2;
  });
}

/** The first words in a row that spell `phrase`. Words that no entity has yet go first. */
export function wordsSpelling({ words, entities = [] }: Content, phrase: string): number[] {
  const wanted = phrase.toLowerCase().trim().split(/\s+/);
  const taken = new Set(entities.flatMap((entity) => entity.words));
  const places = [...words.keys()]
    .map((start) => wanted.map((_, offset) => start + offset))
    .filter((run) =>
      run.every((word, at) => words.at(word)?.text.toLowerCase().includes(wanted[at])),
    );
  return places.find((run) => !run.some((word) => taken.has(word))) ?? places.at(0) ?? [];
}

/** Takes a part as right, as it is shown. */
export function confirming(content: Content, lesson: Lesson): Edit {
  const { regions, entities, links, fields } = content;
  if (lesson === 'class') return { class: content.class?.label };
  if (lesson === 'regions') return regions ? withRegions(regions) : {};
  if (lesson === 'entities') return entities ? withEntities(entities, links) : {};
  return fields ? withFields(fields) : {};
}

export function reverting(lesson: Lesson): Edit {
  return lesson === 'entities'
    ? { entities: undefined, links: undefined }
    : { [lesson]: undefined };
}
