// What can be done with any model or data set, handed on to its task.
import { lstatSync } from 'node:fs';
import { z } from 'zod';
import { writeAtomically } from '../system/atomic-write.js';
import { causeOf, InputError, UsageError } from '../system/errors.js';
import { locateModel } from '../weights/locate.js';
import { checkClasses, type DataReport } from './classify/check.js';
import { evaluateClassifier, type ClassEvaluation } from './classify/evaluate.js';
import { classifierGraph } from './classify/graph.js';
import { commonOptionsSchema, parseOptions, type CommonOptions } from './options.js';

/** Scores a model on labelled pages: their test part if they have one. */
export async function evaluate(
  model: string,
  data: string | readonly string[],
  options: CommonOptions = {},
): Promise<ClassEvaluation> {
  const parsed = parseOptions(commonOptionsSchema, options);
  return evaluateClassifier(await locateModel(model, parsed.onProgress), [data].flat(), parsed);
}

/** Reads every sample of a data set, and tells what it holds and what is wrong. */
export async function check(
  data: string | readonly string[],
  options: CommonOptions = {},
): Promise<DataReport> {
  return checkClasses([data].flat(), parseOptions(commonOptionsSchema, options));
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
  const { bytes } = await classifierGraph(files, { precision, threads, portable: true });
  await writeAtomically(out, bytes).catch((error: unknown) => {
    throw new InputError(`${out}: ${causeOf(error)}`);
  });
}
