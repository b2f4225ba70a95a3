import { listClasses } from '../../datasets/classes/listing.js';
import { PageStore, type Contents } from '../labelled-pages.js';
import type { CommonOptions } from '../options.js';
import { usablePages } from './pages.js';

export async function checkClasses(
  data: readonly string[],
  options: CommonOptions,
): Promise<Contents> {
  const store = new PageStore((page) => page.render(), options, 0);
  const { pages, problems } = await usablePages(await listClasses(data), store);
  return { pages, labels: pages.map(({ label }) => label), problems };
}
