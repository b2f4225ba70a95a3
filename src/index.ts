export { analyze, Analyzer, type Input } from './analysis/analyzer.js';
export type { AnalyzeOptions, CallOptions, Part } from './analysis/options.js';
export type * from './analysis/result.js';
export type { Word } from './documents/page.js';
export type { Box } from './geometry/box.js';
export type { Polygon } from './geometry/polygon.js';
export { InputError, UsageError } from './system/errors.js';
export type { Progress } from './system/progress.js';
export type { ClassEvaluation } from './tasks/classify/evaluate.js';
export type { PageClass } from './tasks/classify/predictor.js';
export {
  check,
  evaluate,
  exportModel,
  type CheckOptions,
  type DataReport,
  type Evaluation,
  type ExportOptions,
} from './tasks/commands.js';
export type { DetectionEvaluation } from './tasks/detect/evaluate.js';
export type { ExtractionEvaluation } from './tasks/extract/evaluate.js';
export { synth, type SynthOptions } from './tasks/synth.js';
export type { CommonOptions, EvaluateOptions } from './tasks/options.js';
export { train, type TrainingTask, type TrainOptions, type TrainResult } from './training/train.js';
