import { describeStranger, labelFinder } from '../../datasets/classes/labels.js';
import type { ObjectPage } from '../../datasets/objects/labels.js';
import { describePage } from '../labelled-pages.js';

/** Pages in a model's own spelling of its labels. Objects of any other class are named and dropped. */
export function inLabels(
  given: readonly ObjectPage[],
  labels: readonly string[],
): { pages: ObjectPage[]; problems: string[] } {
  const find = labelFinder(labels);
  const spelt = (label: string): string[] => {
    const index = find(label);
    return index === undefined ? [] : [labels[index]];
  };
  const strangers = new Map<string, { page: ObjectPage; count: number }>();
  const pages = given.map((page) => {
    const objects = page.objects.flatMap((object) => {
      const own = spelt(object.label).map((label) => ({ ...object, label }));
      if (own.length > 0) return own;
      const entry = strangers.get(object.label) ?? { page, count: 0 };
      strangers.set(object.label, { ...entry, count: entry.count + 1 });
      return [];
    });
    return { ...page, objects, known: page.known.flatMap(spelt) };
  });
  const problems = [...strangers].map(
    ([label, { page, count }]) =>
      `${describePage(page)}: ${describeStranger(label, labels)}${count > 1 ? ` (${count} such objects)` : ''}`,
  );
  return { pages: pages.filter((page) => page.known.length > 0), problems };
}
