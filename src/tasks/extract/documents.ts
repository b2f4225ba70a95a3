// A labelled document, with words on every page and its labels placed on those words.
import type { EntityDocument, EntityPage } from '../../datasets/entities/labels.js';
import { labelAreas, reorderWords, transferLabels } from '../../datasets/entities/transfer.js';
import { matchValues } from '../../datasets/entities/values.js';
import { groupBy } from '../../datasets/split.js';
import { orderOfWords } from '../../documents/layout/word-order.js';
import { turnBox, turnSize } from '../../geometry/box.js';
import { textPageOf, turnWords } from '../docformer/text-page.js';
import { visitPages } from '../labelled-pages.js';
import type { CommonOptions, WordSource } from '../options.js';
import type { UprightPage } from '../upright-page.js';
import { withWordCache, type WordCache } from '../word-cache.js';

export interface ReadDocument extends Omit<EntityDocument, 'pages'> {
  /** Upright, with their words in the order in which the model reads them. */
  pages: EntityPage[];
  /** The values that no words spell. */
  missing: { field: string; value: string }[];
  /** The labels of entities of which no word was read, and how many links went with them. */
  lost: { labels: string[]; links: number };
}

async function readPage(
  upright: UprightPage,
  document: EntityDocument,
  source: WordSource,
  cache: WordCache,
): Promise<EntityPage> {
  const [shown, turns] = [upright.page, await upright.turns()];
  const frame = { page: shown.number, ...turnSize(shown, turns) };
  const labelled = document.pages?.find(({ page }) => page === shown.number);
  const given = labelled && {
    ...labelled,
    ...frame,
    words: turnWords(labelled.words, shown, turns),
  };
  if (given && source === 'given') return given;
  if (given && source === 'ordered') return reorderWords(given, orderOfWords(given.words, frame));
  const words = [...textPageOf(await cache.wordsOf(upright, document.path), shown, turns).words];
  if (given) return transferLabels(given, words);
  const areas = (document.areas ?? []).map((area) => ({
    ...area,
    box: turnBox(area.box, shown, turns),
  }));
  return labelAreas({ ...frame, words }, areas, document.areaLinks ?? []);
}

function lostFrom(document: EntityDocument, pages: readonly EntityPage[]): ReadDocument['lost'] {
  const labels = (document.areas ?? document.pages?.flatMap(({ entities }) => entities) ?? []).map(
    ({ label }) => label,
  );
  for (const { label } of pages.flatMap(({ entities }) => entities))
    labels.splice(labels.indexOf(label), 1);
  const linksOn = (some: readonly EntityPage[] = []): number =>
    some.reduce((sum, { links }) => sum + links.length, 0);
  return {
    labels,
    links: (document.areaLinks?.length ?? linksOn(document.pages)) - linksOn(pages),
  };
}

function withValues(document: EntityDocument, pages: EntityPage[]): ReadDocument {
  if (!document.values) return { ...document, pages, missing: [], lost: lostFrom(document, pages) };
  const { entities, missing } = matchValues(
    pages.map(({ words }) => words),
    document.values,
  );
  const matched = pages.map((page, index) => ({ ...page, entities: entities[index], links: [] }));
  return { ...document, pages: matched, missing, lost: { labels: [], links: 0 } };
}

/** A document with a page that cannot be read is left out, and named among the problems. */
export async function readDocuments(
  documents: readonly EntityDocument[],
  source: WordSource,
  options: CommonOptions,
): Promise<{ documents: ReadDocument[]; problems: string[] }> {
  const files = documents.flatMap(
    (document, index): { path: string; page?: number; index: number }[] => {
      const { path, pages, areas } = document;
      const numbers = (pages ?? areas)?.map(({ page }) => page) ?? [];
      return numbers.length > 0
        ? [...new Set(numbers)].map((page) => ({ path, page, index }))
        : [{ path, index }];
    },
  );
  const { pages, problems, failed } = await withWordCache(options, (cache) =>
    visitPages(
      files,
      'Reading the words',
      (upright, { index }) => readPage(upright, documents[index], source, cache),
      options,
    ),
  );
  const broken = new Set(failed.map(({ index }) => index));
  const whole = groupBy(
    pages.filter(({ sample }) => !broken.has(sample.index)),
    ({ sample }) => String(sample.index),
  );
  return {
    documents: [...whole.values()].map((own) =>
      withValues(
        documents[own[0].sample.index],
        own.map(({ value }) => value),
      ),
    ),
    problems,
  };
}

/** One line for each value that is nowhere on its document. */
export function describeMissing({ path, missing }: ReadDocument): string[] {
  return missing.map(
    ({ field, value }) => `${path}: its words do not spell the ${field} "${value}"`,
  );
}
