import type { ClassListing } from '../../datasets/classes/labels.js';
import { DIT_PRESETS } from '../../models/dit/architecture.js';
import { DOCFORMER_PRESETS } from '../../models/docformer/architecture.js';
import { UsageError } from '../../system/errors.js';
import { builtInPath, locateModel } from '../../weights/locate.js';
import { textRecipe } from '../docformer/recipes.js';
import { checkSpelling } from '../docformer/spelling.js';
import { readsText, startingEncoder } from '../docformer/start.js';
import { textPageOf } from '../docformer/text-page.js';
import { PageEncoder } from '../docformer/windows.js';
import { describeStart, withSettings, type JobSettings, type TrainingJob } from '../job.js';
import { PageStore, visitPages } from '../labelled-pages.js';
import type { CommonOptions } from '../options.js';
import { withWordCache } from '../word-cache.js';
import { divide, listForTraining, type Reporter } from './division.js';
import { renderingSide } from './inputs.js';
import { classifyJob } from './job.js';
import { loadClassifier, presetClassifier } from './model.js';
import { usablePages, withoutRepeats } from './pages.js';
import { classifyRecipe } from './recipes.js';
import { textClassifyJob } from './text-job.js';

interface Request {
  from: string;
  data: readonly string[];
  listing: ClassListing;
  settings: JobSettings;
  options: CommonOptions;
  onProblem: Reporter;
}

async function prepareOnDit({
  from,
  data,
  listing,
  settings,
  options,
  onProblem,
}: Request): Promise<TrainingJob> {
  const { seed, precision } = settings;
  if (settings.vision) throw new UsageError(`--vision is for a text encoder, and ${from} is none`);
  const start =
    presetClassifier(from, seed) ??
    (await loadClassifier(await locateModel(from, options.onProgress)));
  const { architecture, preprocessing } = start.config;
  if ((settings.freeze ?? 0) > architecture.depth) {
    throw new UsageError(`--freeze ${settings.freeze}: ${from} has ${architecture.depth} blocks`);
  }

  const store = new PageStore((page) => page.render(renderingSide(preprocessing)), options);
  const { pages, problems } = await usablePages(listing, store);
  problems.forEach((problem) => onProblem(problem));
  const divided = divide(data, pages, seed, onProblem);
  const recipe = withSettings(
    classifyRecipe(settings.recipe, architecture, divided.training.length, !start.isRaw),
    settings,
  );
  return classifyJob(start, { ...divided, store }, recipe, { ...options, seed, precision });
}

async function prepareOnDocFormer({
  from,
  data,
  listing,
  settings,
  options,
  onProblem,
}: Request): Promise<TrainingJob> {
  const start = await startingEncoder(from, settings, options.onProgress);
  const { tokenizer } = new PageEncoder(start.config);
  const { pages, problems } = withoutRepeats(
    await withWordCache(options, (cache) =>
      visitPages(
        listing.files,
        'Reading the words',
        async (upright, { path }) => {
          const page = textPageOf(
            await cache.wordsOf(upright, path),
            upright.page,
            await upright.turns(),
          );
          checkSpelling(page.words, tokenizer);
          return page;
        },
        options,
      ),
    ),
  );
  for (const problem of [...listing.problems, ...problems]) onProblem(problem);
  const texts = new Map(pages.map(({ sample, value }) => [sample, value]));
  const divided = divide(data, [...texts.keys()], settings.seed, onProblem);
  const recipe = textRecipe(start, divided.training.length, settings);
  return textClassifyJob(start, { ...divided, texts }, recipe, { ...options, seed: settings.seed });
}

/** Checks the data, names each bad sample to `onProblem`, and makes a job of the rest. */
export async function prepareClassifyJob(
  data: readonly string[],
  settings: JobSettings,
  options: CommonOptions,
  onProblem: Reporter,
): Promise<TrainingJob> {
  const { from = builtInPath('classifier') } = settings;
  const listing = await listForTraining(data, settings.val);
  const isText =
    DOCFORMER_PRESETS.has(from) ||
    (!DIT_PRESETS.has(from) && readsText(await locateModel(from, options.onProgress)));
  const job = await (isText ? prepareOnDocFormer : prepareOnDit)({
    from,
    data,
    listing,
    settings,
    options,
    onProblem,
  });
  job.provenance.push(describeStart(from, settings));
  return job;
}
