// Carries labels over to other words of the same page: OCR's, a text layer's, or the same reordered.
import type { Word } from '../../documents/page.js';
import { BoxIndex } from '../../geometry/box-index.js';
import { areaOf, type Box, overlapOf } from '../../geometry/box.js';
import type { EntityPage, LabelledArea, LabelledEntity } from './labels.js';

/** A word that only grazes a labelled word, by less than this share of the smaller, is not it. */
const LEAST_WORD_OVERLAP = 0.25;
/** A word is in an area that covers this share of it, or of the area if that is smaller. */
const LEAST_AREA_OVERLAP = 0.5;
const UNLABELLED = -1;

/** For a box, the `boxes` that it shares at least `least` of the smaller one with, the most first. */
function overlapFinder(
  boxes: readonly Box[],
  least: number,
): (box: Box) => { index: number; area: number }[] {
  const grid = new BoxIndex(boxes);
  return (box) =>
    grid
      .touching(box)
      .map((index) => ({ index, area: overlapOf(box, boxes[index]) }))
      .filter(({ index, area }) => area >= least * Math.min(areaOf(box), areaOf(boxes[index])))
      .sort((a, b) => b.area - a.area || areaOf(boxes[a.index]) - areaOf(boxes[b.index]));
}

/** Drops the entities that have no words, and their links. */
export function withoutEmpty(
  entities: readonly LabelledEntity[],
  links: Readonly<EntityPage['links']>,
): Pick<EntityPage, 'entities' | 'links'> {
  const kept = entities.filter(({ words }) => words.length > 0);
  const places = new Map(kept.map((entity, index) => [entity, index]));
  return {
    entities: kept,
    links: links.flatMap((link): EntityPage['links'] => {
      const [question, answer] = link.map((end) => places.get(entities[end]));
      return question === undefined || answer === undefined ? [] : [[question, answer]];
    }),
  };
}

/** The same page with other words, each in the entity whose words it overlaps most. */
export function transferLabels(truth: EntityPage, words: readonly Word[]): EntityPage {
  const places = new Map(
    truth.entities.flatMap(({ words }, entity) =>
      words.map((word, rank) => [word, { entity, rank }] as const),
    ),
  );
  const overlapsOf = overlapFinder(
    truth.words.map(({ box }) => box),
    LEAST_WORD_OVERLAP,
  );
  const members = truth.entities.map((): { word: number; rank: number }[] => []);
  for (const [word, { box }] of words.entries()) {
    const votes = new Map<number, { area: number; rank: number }>();
    for (const { index, area } of overlapsOf(box)) {
      const { entity, rank } = places.get(index) ?? { entity: UNLABELLED, rank: 0 };
      const vote = votes.get(entity) ?? { area: 0, rank };
      votes.set(entity, { area: vote.area + area, rank: vote.rank });
    }
    const [winner] = [...votes].sort(([, a], [, b]) => b.area - a.area);
    if (winner && winner[0] !== UNLABELLED) members[winner[0]].push({ word, rank: winner[1].rank });
  }
  const entities = truth.entities.map(({ label }, index) => ({
    label,
    words: members[index].sort((a, b) => a.rank - b.rank).map(({ word }) => word),
  }));
  return { ...truth, words: [...words], ...withoutEmpty(entities, truth.links) };
}

/** Makes an entity of the words in each area. `areas` may hold those of other pages too. */
export function labelAreas(
  page: Omit<EntityPage, 'entities' | 'links'>,
  areas: readonly LabelledArea[],
  areaLinks: Readonly<EntityPage['links']> = [],
): EntityPage {
  const entities = areas.map(({ label }): LabelledEntity => ({ label, words: [] }));
  const own = [...areas.keys()].filter((index) => areas[index].page === page.page);
  const overlapsOf = overlapFinder(
    own.map((index) => areas[index].box),
    LEAST_AREA_OVERLAP,
  );
  for (const [word, { box }] of page.words.entries()) {
    const best = overlapsOf(box).at(0);
    if (best) entities[own[best.index]].words.push(word);
  }
  return { ...page, ...withoutEmpty(entities, areaLinks) };
}

/** `order` lists the page's words as they are to stand. Those that it omits are dropped. */
export function reorderWords(page: EntityPage, order: readonly number[]): EntityPage {
  const places = new Map(order.map((word, index) => [word, index]));
  const entities = page.entities.map(({ label, words }) => ({
    label,
    words: words.flatMap((word) => places.get(word) ?? []),
  }));
  const words = order.map((word) => page.words[word]);
  return { ...page, words, ...withoutEmpty(entities, page.links) };
}
