import { resolve } from 'node:path';
import type { ClassListing, LabelledFile } from '../../datasets/classes/labels.js';
import { describePage, type OnePage, type PageStore, type Visited } from '../labelled-pages.js';

export type LabelledPage = OnePage<LabelledFile>;

/** A page that is listed again could be trained on and scored on, or be taught two classes. */
export function withoutRepeats<T>({
  pages,
  problems,
}: Visited<LabelledFile, T>): Omit<Visited<LabelledFile, T>, 'failed'> {
  const seen = new Map<string, LabelledPage>();
  const kept = pages.filter(({ sample }) => {
    const key = `${sample.page}:${resolve(sample.path)}`;
    const first = seen.get(key);
    if (!first) return seen.set(key, sample);
    const how = first.label === sample.label ? '' : `, as ${first.label} and as ${sample.label}`;
    problems.push(`${describePage(sample)}: it is listed more than once${how}: keep one entry`);
    return false;
  });
  return { pages: kept, problems };
}

/** Reads every listed page once, and gives those that can be used. */
export async function usablePages(
  listing: ClassListing,
  store: PageStore,
): Promise<{ pages: LabelledPage[]; problems: string[] }> {
  const { pages, problems } = withoutRepeats(await store.check(listing.files));
  return { pages: pages.map(({ sample }) => sample), problems: [...listing.problems, ...problems] };
}
