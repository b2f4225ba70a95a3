import type { ObjectListing } from '../../datasets/objects/labels.js';
import { listObjects } from '../../datasets/objects/listing.js';
import { splitSets, withValidation } from '../../datasets/split.js';
import { InputError, UsageError } from '../../system/errors.js';
import { describeStart, withSettings, type JobSettings, type TrainingJob } from '../job.js';
import { PageStore } from '../labelled-pages.js';
import type { CommonOptions } from '../options.js';
import { drawPage } from './inputs.js';
import { balancedEpoch, detectJob } from './job.js';
import { detectRecipe } from './recipes.js';
import { inLabels } from './relabelling.js';
import { startingDetector } from './start.js';
import { quarryOf } from './traits.js';

const MAX_CLASSES = 200;

/** The pages to train and validate on. A test part is never used. */
async function listForTraining(
  data: readonly string[],
  val: string | undefined,
  options: CommonOptions,
): Promise<ObjectListing> {
  const { pages, labels, problems } = await listObjects(data, options);
  const given = val === undefined ? undefined : await listObjects([val], options);
  const validating = given && inLabels(given.pages, labels);
  return {
    pages: withValidation(pages, validating?.pages),
    labels,
    problems: [...problems, ...(given?.problems ?? []), ...(validating?.problems ?? [])],
  };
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
