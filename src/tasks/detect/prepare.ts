import { resolve } from 'node:path';
import type { ObjectListing, ObjectPage } from '../../datasets/objects/labels.js';
import { listObjects } from '../../datasets/objects/listing.js';
import { groupBy, setAside, type Split } from '../../datasets/split.js';
import { InputError, UsageError } from '../../system/errors.js';
import { describeStart, withSettings, type JobSettings, type TrainingJob } from '../job.js';
import { PageStore } from '../labelled-pages.js';
import type { CommonOptions } from '../options.js';
import { drawPage } from './inputs.js';
import { balancedEpoch, detectJob } from './job.js';
import { detectRecipe } from './recipes.js';
import { inLabels } from './relabelling.js';
import { quarryOf, startingDetector } from './start.js';

const MAX_CLASSES = 200;

/** The pages to train and validate on. A test part is never used. */
async function listForTraining(
  data: readonly string[],
  val: string | undefined,
  options: CommonOptions,
): Promise<ObjectListing> {
  const { pages, labels, problems } = await listObjects(data, options);
  const usable = pages.filter(({ split }) => split !== 'test');
  if (val === undefined) return { pages: usable, labels, problems };
  const given = await listObjects([val], options);
  const hasPart = given.pages.some(({ split }) => split === 'validation');
  const chosen = inLabels(
    given.pages.filter(({ split }) => !hasPart || split === 'validation'),
    labels,
  );
  const keyOf = ({ path, page }: ObjectPage): string => `${page}:${resolve(path)}`;
  const taken = new Set(chosen.pages.map(keyOf));
  return {
    pages: [
      ...chosen.pages.map((page) => ({ ...page, split: 'validation' as const })),
      ...usable.filter((page) => page.split !== 'validation' && !taken.has(keyOf(page))),
    ],
    labels,
    problems: [...problems, ...given.problems, ...chosen.problems],
  };
}

/** Each set gives its own validation part, or has an eighth of its files set aside. */
export function splitSets(
  pages: readonly ObjectPage[],
  seed: number,
  hasVal = false,
): Split<ObjectPage> {
  const aside = new Set(pages.filter(({ split }) => split === 'validation'));
  for (const group of hasVal ? [] : groupBy(pages, ({ set }) => set).values()) {
    if (group.some((page) => aside.has(page))) continue;
    // A set that is one long file can only be split by its pages.
    const isOneFile = group.every(({ path }) => path === group[0].path);
    const units = group.map((page) => ({
      page,
      label: '',
      path: isOneFile ? `${page.path}#${page.page}` : page.path,
    }));
    for (const { page } of setAside(units, seed).validation) aside.add(page);
  }
  return { training: pages.filter((page) => !aside.has(page)), validation: [...aside] };
}

/** Checks the data, names each bad sample to `onProblem`, and makes a job of the rest. */
export async function prepareDetectJob(
  data: readonly string[],
  settings: JobSettings,
  options: CommonOptions,
  onProblem: (problem: string) => void,
): Promise<TrainingJob> {
  const listing = await listForTraining(data, settings.val, options);
  listing.problems.forEach((problem) => onProblem(problem));
  const fail = (cause: string): InputError => new InputError(`${data.join(', ')}: ${cause}`);
  const { labels } = listing;
  if (!listing.pages.some(({ objects }) => objects.length > 0))
    throw fail('no page outside a test part has an object to learn');
  if (labels.length > MAX_CLASSES)
    throw fail(`${labels.length} classes are over the limit of ${MAX_CLASSES}`);

  const start = await startingDetector(settings, labels, listing.pages, options.onProgress);
  const { architecture, preprocessing } = start.config;
  const { depth } = architecture.backbone;
  if ((settings.freeze ?? 0) > depth)
    throw new UsageError(`--freeze ${settings.freeze}: ${start.from} has ${depth} blocks`);

  const store = new PageStore((page) => drawPage(page, preprocessing), options);
  const { pages, problems } = await store.check(listing.pages);
  problems.forEach((problem) => onProblem(problem));
  const split = splitSets(
    pages.map(({ sample }) => sample),
    settings.seed,
    settings.val !== undefined,
  );
  if (split.training.length === 0) throw fail('no page is left to train on');
  if (split.validation.length === 0)
    throw fail('no page is left to validate on: add pages, or give --val');

  const epoch = balancedEpoch(split.training);
  const recipe = withSettings(
    detectRecipe(settings.recipe, start, quarryOf(split.training), epoch.length),
    settings,
  );
  const job = await detectJob(start, { ...split, epoch, store }, recipe, {
    ...options,
    ...settings,
  });
  job.provenance.push(describeStart(start.from, settings));
  return job;
}
