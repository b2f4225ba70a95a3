import { describeStranger, labelFinder } from '../../datasets/classes/labels.js';
import type { EntityDocument } from '../../datasets/entities/labels.js';

/** One label for each entity, area or field of a document. */
export function labelsOf({
  pages = [],
  areas = [],
  values = {},
}: Partial<EntityDocument>): string[] {
  const labelled = [...pages.flatMap(({ entities }) => entities), ...areas];
  return [...labelled.map(({ label }) => label), ...Object.keys(values)];
}

/** Documents in a model's own spelling of its labels. One that has any other label is named and left out. */
export function inLabels(
  given: readonly EntityDocument[],
  labels: readonly string[],
): { documents: EntityDocument[]; problems: string[] } {
  const find = labelFinder(labels);
  const spelt = (label: string): string => labels[find(label) as number];
  const respelt = <T extends { label: string }>(item: T): T => ({
    ...item,
    label: spelt(item.label),
  });
  const problems: string[] = [];
  const documents = given.flatMap((document) => {
    const { path, pages, areas, values } = document;
    const stranger = labelsOf(document).find((label) => find(label) === undefined);
    if (stranger !== undefined) {
      problems.push(`${path}: ${describeStranger(stranger, labels)}`);
      return [];
    }
    return {
      ...document,
      pages: pages?.map((page) => ({ ...page, entities: page.entities.map(respelt) })),
      areas: areas?.map(respelt),
      values:
        values &&
        Object.fromEntries(Object.entries(values).map(([field, own]) => [spelt(field), own])),
    };
  });
  return { documents, problems };
}
