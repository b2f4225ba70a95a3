import type * as commands from './tasks/commands.js';
import type * as training from './training/train.js';

export { analyze, Analyzer, type Input } from './analysis/analyzer.js';
export type { AnalyzeOptions, CallOptions, Part } from './analysis/options.js';
export {
  fieldsToCsv,
  OUTPUT_FORMATS,
  tablesToCsv,
  toCoco,
  toHtml,
  toHtmlWithFigures,
  toMarkdown,
  type OutputFormat,
} from './analysis/outputs/index.js';
export type { Cell } from './analysis/regions.js';
export { documentResultSchema } from './analysis/result-schema.js';
export type * from './analysis/result.js';
export type { Word } from './documents/page.js';
export type { Box } from './geometry/box.js';
export type { Polygon } from './geometry/polygon.js';
export { InputError, UsageError } from './system/errors.js';
export type { Progress } from './system/progress.js';
export type { ClassEvaluation } from './tasks/classify/evaluate.js';
export type { PageClass } from './tasks/classify/predictor.js';
export type { CheckOptions, DataReport, Evaluation, ExportOptions } from './tasks/commands.js';
export type { DetectionEvaluation } from './tasks/detect/evaluate.js';
export type { ExtractionEvaluation } from './tasks/extract/evaluate.js';
export type { CommonOptions, EvaluateOptions } from './tasks/options.js';
export type { PretrainingEvaluation } from './tasks/pretrain/evaluate.js';
export { synth, type SynthOptions } from './tasks/synth.js';
export type { TrainingTask, TrainOptions, TrainResult } from './training/train.js';

// These load when first called, so that a program that only analyses pays for no training code.

/** Reads every sample of a data set, and tells what it holds and what is wrong. */
export const check: typeof commands.check = async (...args) =>
  (await import('./tasks/commands.js')).check(...args);

/** Scores a model on labelled pages: their test part if they have one. A pre-trained one takes a corpus. */
export const evaluate: typeof commands.evaluate = async (...args) =>
  (await import('./tasks/commands.js')).evaluate(...args);

/** Writes a model as ONNX: in fp32 for any engine, or in int8 for ONNX Runtime. */
export const exportModel: typeof commands.exportModel = async (...args) =>
  (await import('./tasks/commands.js')).exportModel(...args);

/** Trains a model on labelled pages, or pre-trains one on a corpus. It blocks the calling thread. */
export const train: typeof training.train = async (...args) =>
  (await import('./training/train.js')).train(...args);
