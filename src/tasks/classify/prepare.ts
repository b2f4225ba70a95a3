import { labelKey, type ClassListing } from '../../datasets/classes/labels.js';
import { listClasses } from '../../datasets/classes/listing.js';
import { groupBy, setAside, type Split } from '../../datasets/split.js';
import { InputError, UsageError } from '../../system/errors.js';
import { builtInPath, locateModel } from '../../weights/locate.js';
import { describeStart, withSettings, type JobSettings, type TrainingJob } from '../job.js';
import { describePage, PageStore } from '../labelled-pages.js';
import type { CommonOptions } from '../options.js';
import { renderingSide } from './inputs.js';
import { classifyJob } from './job.js';
import { loadClassifier, presetClassifier } from './model.js';
import { usablePages, type LabelledPage } from './pages.js';
import { classifyRecipe } from './recipes.js';

const MAX_CLASSES = 2000;

/** The files to train and validate on. A test part is never opened. */
async function listForTraining(data: readonly string[], val?: string): Promise<ClassListing> {
  const { files, problems } = await listClasses(data);
  const given = val === undefined ? { files: [], problems: [] } : await listClasses([val]);
  const hasPart = given.files.some(({ split }) => split === 'validation');
  const validation = given.files.filter(({ split }) => !hasPart || split === 'validation');
  const spellings = new Map(files.map(({ label }) => [labelKey(label), label]));
  if (spellings.size > MAX_CLASSES) {
    throw new InputError(
      `${data.join(', ')}: ${spellings.size} classes are over the limit of ${MAX_CLASSES}`,
    );
  }
  return {
    files: [
      // These come first: of a page that is listed twice, the first entry counts.
      ...validation.map((file) => ({
        ...file,
        label: spellings.get(labelKey(file.label)) ?? file.label,
        split: 'validation' as const,
      })),
      ...files.filter(({ split }) => split === 'validation' && val === undefined),
      ...files.filter(({ split = 'train' }) => split === 'train'),
    ],
    problems: [...problems, ...given.problems],
  };
}

function splitPages(pages: LabelledPage[], seed: number): Split<LabelledPage> {
  const validation = pages.filter(({ split }) => split === 'validation');
  if (validation.length > 0)
    return { validation, training: pages.filter(({ split }) => split !== 'validation') };
  // A class that is one long file can only be split by its pages.
  const units = [...groupBy(pages, ({ label }) => label)].flatMap(([label, group]) => {
    const isOneFile = group.every(({ path }) => path === group[0].path);
    return group.map((page) => ({
      label,
      page,
      path: isOneFile ? `${page.path}#${page.page}` : page.path,
    }));
  });
  const split = setAside(units, seed);
  return {
    training: split.training.map(({ page }) => page),
    validation: split.validation.map(({ page }) => page),
  };
}

/** Checks the data, names each bad sample to `onProblem`, and makes a job of the rest. */
export async function prepareClassifyJob(
  data: readonly string[],
  settings: JobSettings,
  options: CommonOptions,
  onProblem: (problem: string) => void,
): Promise<TrainingJob> {
  const { from = builtInPath('classifier'), seed, precision } = settings;
  if (settings.detector || settings.binarize)
    throw new UsageError('--detector and --binarize are for the task detect');
  const listing = await listForTraining(data, settings.val);
  const preset = presetClassifier(from, seed);
  const start = preset ?? (await loadClassifier(await locateModel(from, options.onProgress)));
  const { architecture, preprocessing } = start.config;
  if ((settings.freeze ?? 0) > architecture.depth) {
    throw new UsageError(`--freeze ${settings.freeze}: ${from} has ${architecture.depth} blocks`);
  }

  const store = new PageStore((page) => page.render(renderingSide(preprocessing)), options);
  const { pages, problems } = await usablePages(listing, store);
  problems.forEach((problem) => onProblem(problem));
  const split = splitPages(pages, seed);
  const { training } = split;
  const labels = [...new Set(training.map(({ label }) => label))].sort();
  const validation = split.validation.filter((page) => {
    if (labels.includes(page.label)) return true;
    onProblem(`${describePage(page)}: no training page has its class, "${page.label}"`);
    return false;
  });
  if (labels.length < 2) {
    throw new InputError(
      `${data.join(', ')}: training needs pages of two classes or more, and found ${labels.length}`,
    );
  }
  if (validation.length === 0) {
    throw new InputError(
      `${data.join(', ')}: no page is left to validate on: add pages, or give --val`,
    );
  }

  const recipe = withSettings(
    classifyRecipe(settings.recipe, architecture, training.length, !preset),
    settings,
  );
  const job = await classifyJob(start, { labels, training, validation, store }, recipe, {
    ...options,
    seed,
    precision,
  });
  job.provenance.push(describeStart(from, settings));
  return job;
}
