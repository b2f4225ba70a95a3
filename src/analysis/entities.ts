import { unionOf, type Box } from '../geometry/box.js';
import { textPageOf, type PageWords } from '../tasks/docformer/text-page.js';
import { textOf, type Field as FoundField } from '../tasks/extract/extraction.js';
import type { EntityPredictor } from '../tasks/extract/predictor.js';
import type { UprightPage } from '../tasks/upright-page.js';

export interface Field extends FoundField {
  /** For a question with its answer, their indices in the page's entities. */
  entities?: [question: number, answer: number];
}

export interface Entity {
  label: string;
  text: string;
  score: number;
  box: Box;
  /** Indices into the page's words. */
  words: number[];
}

export async function entitiesOn(
  upright: UprightPage,
  given: PageWords,
  predictor: EntityPredictor,
  signal?: AbortSignal,
): Promise<{ entities: Entity[]; fields: Field[] }> {
  const page = textPageOf(given, upright.page, await upright.turns());
  const raster = predictor.sees ? await upright.render() : undefined;
  const { entities, fields, links } = await predictor.predict({ ...page, raster }, signal);
  // The last fields are those that the links make, in their order.
  const firstLinked = fields.length - links.length;
  return {
    entities: entities.map(({ label, score, words: read }) => {
      const words = read.map((index) => page.order[index]);
      const box = unionOf(words.map((index) => given.words[index].box));
      return { label, text: textOf(words, given.words), score, box, words };
    }),
    fields: fields.map((field, index): Field => {
      if (index < firstLinked) return field;
      const { question, answer } = links[index - firstLinked];
      return { ...field, entities: [question, answer] };
    }),
  };
}
