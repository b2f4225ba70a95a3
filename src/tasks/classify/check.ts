import { listClasses } from '../../datasets/classes/listing.js';
import { groupBy, type SplitName } from '../../datasets/split.js';
import type { CommonOptions } from '../options.js';
import { READING_SIDE } from '../upright-page.js';
import { PageStore, type LabelledPage } from './pages.js';

export interface DataReport {
  task: 'classify';
  /** The pages that can be used. */
  samples: number;
  classes: Record<string, number>;
  splits: Partial<Record<SplitName, number>>;
  /** One line for each bad sample, with its name and the cause. */
  problems: string[];
}

export async function checkClasses(
  data: readonly string[],
  options: CommonOptions,
): Promise<DataReport> {
  const { pages, problems } = await new PageStore(READING_SIDE, options, 0).check(
    await listClasses(data),
  );
  const count = (keyOf: (page: LabelledPage) => string | undefined): Record<string, number> => {
    const groups = [...groupBy(pages, (page) => keyOf(page) ?? '')].filter(([key]) => key);
    return Object.fromEntries(groups.map(([key, { length }]) => [key, length]));
  };
  return {
    task: 'classify',
    samples: pages.length,
    classes: count(({ label }) => label),
    splits: count(({ split }) => split),
    problems,
  };
}
