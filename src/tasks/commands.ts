// What can be done with any model or data set, handed on to its task.
import { lstatSync } from 'node:fs';
import { z } from 'zod';
import { holdsEntityLabels } from '../datasets/entities/listing.js';
import { holdsObjectLabels } from '../datasets/objects/listing.js';
import { groupBy, type SplitName } from '../datasets/split.js';
import { writeAtomically } from '../system/atomic-write.js';
import { causeOf, InputError, UsageError } from '../system/errors.js';
import { locateModel } from '../weights/locate.js';
import { checkClasses } from './classify/check.js';
import { evaluateClassifier, type ClassEvaluation } from './classify/evaluate.js';
import { classifierGraph } from './classify/graph.js';
import { checkObjects } from './detect/check.js';
import { evaluateDetector, type DetectionEvaluation } from './detect/evaluate.js';
import { detectorGraph } from './detect/graph.js';
import { checkEntities } from './extract/check.js';
import { evaluateExtractor, type ExtractionEvaluation } from './extract/evaluate.js';
import { extractorGraph } from './extract/model.js';
import { isPretrained, MODEL_TASKS, taskOf, type ModelTask } from './model-task.js';
import {
  commonOptionsSchema,
  evaluateOptionsSchema,
  parseOptions,
  type EvaluateOptions,
} from './options.js';
import { evaluatePretrained, type PretrainingEvaluation } from './pretrain/evaluate.js';

type Evaluations =
  ClassEvaluation | DetectionEvaluation | ExtractionEvaluation | PretrainingEvaluation;
type KeysOf<T> = T extends unknown ? keyof T : never;
type Lacking<T> = T extends unknown
  ? T & Partial<Record<Exclude<KeysOf<Evaluations>, keyof T>, undefined>>
  : never;

/** The scores of the model's task. Those of the other tasks are `undefined`. */
export type Evaluation = Lacking<Evaluations>;

export interface DataReport {
  task: ModelTask;
  /** The pages that can be used, or for extraction the documents. */
  samples: number;
  /** How many pages each class has, or how many objects, entities or values. */
  classes: Record<string, number>;
  splits: Partial<Record<SplitName, number>>;
  /** One line for each bad sample, with its name and the cause. */
  problems: string[];
}

const TASKS = {
  classify: { evaluate: evaluateClassifier, check: checkClasses, graph: classifierGraph },
  detect: { evaluate: evaluateDetector, check: checkObjects, graph: detectorGraph },
  extract: { evaluate: evaluateExtractor, check: checkEntities, graph: extractorGraph },
};

/** Scores a model on labelled pages: their test part if they have one. A pre-trained one takes a corpus. */
export async function evaluate(
  model: string,
  data: string | readonly string[],
  options: EvaluateOptions = {},
): Promise<Evaluation> {
  const parsed = parseOptions(evaluateOptionsSchema, options);
  const files = await locateModel(model, parsed.onProgress);
  const task = isPretrained(files) ? undefined : await taskOf(files);
  if (parsed.words && task !== 'extract')
    throw new UsageError(`--words is for an extractor, and ${model} is none`);
  return (task ? TASKS[task].evaluate : evaluatePretrained)(files, [data].flat(), parsed);
}

const checkOptionsSchema = commonOptionsSchema.extend({
  /** Found from the data, by default. FUNSD is taken for its entities, and not its word boxes. */
  task: z.enum(MODEL_TASKS).optional(),
});

export type CheckOptions = z.infer<typeof checkOptionsSchema>;

async function taskOfData(paths: readonly string[]): Promise<ModelTask> {
  if ((await Promise.all(paths.map(holdsEntityLabels))).includes(true)) return 'extract';
  return (await Promise.all(paths.map(holdsObjectLabels))).includes(true) ? 'detect' : 'classify';
}

/** Reads every sample of a data set, and tells what it holds and what is wrong. */
export async function check(
  data: string | readonly string[],
  options: CheckOptions = {},
): Promise<DataReport> {
  const [paths, parsed] = [[data].flat(), parseOptions(checkOptionsSchema, options)];
  const task = parsed.task ?? (await taskOfData(paths));
  const { pages, labels, problems } = await TASKS[task].check(paths, parsed);
  const count = (keys: string[]): Record<string, number> =>
    Object.fromEntries([...groupBy(keys, (key) => key)].map(([key, { length }]) => [key, length]));
  const splits = count(pages.flatMap(({ split }) => split ?? []));
  return { task, samples: pages.length, classes: count(labels), splits, problems };
}

const exportOptionsSchema = commonOptionsSchema.extend({
  /** Replaces a file that is there. */
  force: z.boolean().optional(),
});

export type ExportOptions = z.infer<typeof exportOptionsSchema>;

/** Writes a model as ONNX: in fp32 for any engine, which is the default, or in int8 for ONNX Runtime. */
export async function exportModel(
  model: string,
  out: string,
  options: ExportOptions = {},
): Promise<void> {
  const {
    force,
    precision = 'fp32',
    threads,
    onProgress,
  } = parseOptions(exportOptionsSchema, options);
  const existing = lstatSync(out, { throwIfNoEntry: false });
  if (existing && !existing.isFile())
    throw new UsageError(`${out}: it is not a file: give a file's name`);
  if (existing && !force)
    throw new UsageError(`${out}: it already exists: add --force to replace it`);
  const files = await locateModel(model, onProgress);
  const { bytes } = await TASKS[await taskOf(files)].graph(files, {
    precision,
    threads,
    portable: true,
  });
  await writeAtomically(out, bytes).catch((error: unknown) => {
    throw new InputError(`${out}: ${causeOf(error)}`);
  });
}
