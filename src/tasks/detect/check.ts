import { listObjects } from '../../datasets/objects/listing.js';
import { READING_SIDE } from '../upright-page.js';
import { visitPages, type Contents } from '../labelled-pages.js';
import type { CommonOptions } from '../options.js';

export async function checkObjects(
  data: readonly string[],
  options: CommonOptions,
): Promise<Contents> {
  const listing = await listObjects(data, options);
  const visited = await visitPages(
    listing.pages,
    'Checking the data',
    async ({ page }) => void (await page.render({ longSide: READING_SIDE })),
    options,
  );
  const pages = visited.pages.map(({ sample }) => sample);
  const labels = pages.flatMap(({ objects }) => objects.map(({ label }) => label));
  return { pages, labels, problems: [...listing.problems, ...visited.problems] };
}
