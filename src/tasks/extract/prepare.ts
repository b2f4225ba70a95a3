import type { EntityDocument } from '../../datasets/entities/labels.js';
import { listEntities } from '../../datasets/entities/listing.js';
import { groupBy, splitSets, withValidation } from '../../datasets/split.js';
import { causeOf, InputError } from '../../system/errors.js';
import { builtInPath } from '../../weights/locate.js';
import { textRecipe } from '../docformer/recipes.js';
import { checkSpelling } from '../docformer/spelling.js';
import { startingEncoder } from '../docformer/start.js';
import { PageEncoder } from '../docformer/windows.js';
import { describeStart, type JobSettings, type TrainingJob } from '../job.js';
import type { CommonOptions, WordSource } from '../options.js';
import { readDocuments, type ReadDocument } from './documents.js';
import { extractJob, lessonsOf, type EntityData } from './job.js';
import { inLabels, labelsOf } from './relabelling.js';
import { startingExtractor } from './start.js';

const MAX_LABELS = 200;

/** Labels that come with words are also shown in reading order, in which a user's pages will come. */
function sourcesFor({ recipe, ocr }: JobSettings): WordSource[] {
  return [
    'given',
    ...(recipe === 'paper' ? [] : ['ordered' as const]),
    ...(ocr ? ['read' as const] : []),
  ];
}

export function knownLabels(documents: readonly EntityDocument[]): EntityData['known'] {
  const sets = [...groupBy(documents, ({ set }) => set)];
  return new Map(sets.map(([set, own]) => [set, new Set(own.flatMap(labelsOf))]));
}

/** Checks the data, names each bad sample to `onProblem`, and makes a job of the rest. */
export async function prepareExtractJob(
  data: readonly string[],
  settings: JobSettings,
  options: CommonOptions,
  onProblem: (problem: string) => void,
): Promise<TrainingJob> {
  const { val, seed } = settings;
  const fail = (cause: string): InputError => new InputError(`${data.join(', ')}: ${cause}`);
  const { documents, labels, problems } = await listEntities(data, options);
  const given = val === undefined ? undefined : await listEntities([val], options);
  const validating = given && inLabels(given.documents, labels);
  for (const problem of [...problems, ...(given?.problems ?? []), ...(validating?.problems ?? [])])
    onProblem(problem);
  if (labels.length === 0) throw fail('it has no entity or field to learn');
  if (labels.length > MAX_LABELS)
    throw fail(`${labels.length} labels are over the limit of ${MAX_LABELS}`);

  const hasValues = documents.some(({ values }) => values);
  const from = settings.from ?? builtInPath(hasValues ? 'receipts' : 'forms');
  const start = await startingEncoder(from, settings, options.onProgress);
  const encoder = new PageEncoder(start.config);
  const read = async (
    some: readonly EntityDocument[],
    source: WordSource,
  ): Promise<ReadDocument[]> => {
    const result = await readDocuments(some, source, options);
    result.problems.forEach((problem) => onProblem(problem));
    return result.documents.filter(({ path, pages }) => {
      try {
        checkSpelling(
          pages.flatMap(({ words }) => words),
          encoder.tokenizer,
        );
        return true;
      } catch (error) {
        return onProblem(`${path}: ${causeOf(error)}`);
      }
    });
  };

  const split = splitSets(
    withValidation(documents, validating?.documents),
    seed,
    val !== undefined,
  );
  const [first, ...others] = sourcesFor(settings);
  const training = await read(split.training, first);
  const unplaced = training.reduce((sum, { missing }) => sum + missing.length, 0);
  const readable = new Set(training.map(({ path }) => path));
  const worded = split.training.filter(({ pages, path }) => pages && readable.has(path));
  for (const source of others) training.push(...(await read(worded, source)));
  const validation = await read(split.validation, first);
  if (!training.some(({ pages }) => pages.some(({ entities }) => entities.length > 0))) {
    throw fail('no label could be placed on the words of a training page: see "pagewise check"');
  }
  if (validation.length === 0)
    throw fail('no document is left to validate on: add some, or give --val');

  const model = startingExtractor(start, labels, training, {
    pointers: settings.recipe !== 'paper',
    seed,
  });
  const recipe = textRecipe(start, lessonsOf(training, encoder).length, settings);
  const known = knownLabels([...split.training, ...split.validation]);
  const job = extractJob(model, { training, validation, known }, recipe, options);
  job.provenance.push(describeStart(from, settings));
  if (unplaced > 0)
    job.provenance.push(`Values that no words spell, which \`pagewise check\` lists: ${unplaced}.`);
  return job;
}
