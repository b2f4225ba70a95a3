// What can be done with any model or data set, handed on to its task.
import { lstatSync } from 'node:fs';
import { z } from 'zod';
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
import { taskOf, type ModelTask } from './model-task.js';
import { commonOptionsSchema, parseOptions, type CommonOptions } from './options.js';

/** The task of the model tells which it is: only a classifier has an `accuracy`. */
export type Evaluation =
  (ClassEvaluation & { map?: undefined }) | (DetectionEvaluation & { accuracy?: undefined });

export interface DataReport {
  task: ModelTask;
  /** The pages that can be used. */
  samples: number;
  /** How many pages each class has, or for detection how many objects. */
  classes: Record<string, number>;
  splits: Partial<Record<SplitName, number>>;
  /** One line for each bad sample, with its name and the cause. */
  problems: string[];
}

const TASKS = {
  classify: { evaluate: evaluateClassifier, check: checkClasses, graph: classifierGraph },
  detect: { evaluate: evaluateDetector, check: checkObjects, graph: detectorGraph },
};

/** Scores a model on labelled pages: their test part if they have one. */
export async function evaluate(
  model: string,
  data: string | readonly string[],
  options: CommonOptions = {},
): Promise<Evaluation> {
  const parsed = parseOptions(commonOptionsSchema, options);
  const files = await locateModel(model, parsed.onProgress);
  return TASKS[await taskOf(files)].evaluate(files, [data].flat(), parsed);
}

/** Reads every sample of a data set, and tells what it holds and what is wrong. */
export async function check(
  data: string | readonly string[],
  options: CommonOptions = {},
): Promise<DataReport> {
  const [paths, parsed] = [[data].flat(), parseOptions(commonOptionsSchema, options)];
  const task = (await Promise.all(paths.map(holdsObjectLabels))).includes(true)
    ? 'detect'
    : 'classify';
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
