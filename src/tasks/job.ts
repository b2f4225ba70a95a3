import { existsSync } from 'node:fs';
import { basename } from 'node:path';
import { z } from 'zod';
import type { ClassScores } from '../metrics/classification.js';
import { DETECTOR_KINDS } from '../models/rcnn/presets.js';
import type { Trainable } from '../nn/adamw.js';
import type { MicroBatch, Statistic } from '../nn/backpropagation.js';
import type { Precision } from '../nn/int8.js';
import type { Module } from '../nn/module.js';
import type { Parameter } from '../nn/parameter.js';
import type { Schedule } from '../nn/schedule.js';
import type { ProgressListener } from '../system/progress.js';
import type { EncodeOptions } from '../tensor/onnx.js';
import type { Random } from '../tensor/random.js';
import type { Feeds } from '../tensor/session.js';
import type { Tensor } from '../tensor/tensor.js';
import type { ModelConfig } from '../weights/model-folder.js';
import { PRECISIONS } from './options.js';

export const RECIPE_NAMES = ['cpu', 'paper'] as const;
export type RecipeName = (typeof RECIPE_NAMES)[number];

/** Masked language modelling, Learn To Reconstruct, and Text Describes Image. */
export const OBJECTIVES = ['mlm', 'ltr', 'tdi'] as const;
export type Objective = (typeof OBJECTIVES)[number];

/** All that a user may choose about a run. A resumed run keeps them. */
export const jobSettingsSchema = z.strictObject({
  /** A model, or a preset's name for random weights. The task's built-in, by default. */
  from: z.string().optional(),
  /** Data to validate on. Without it, a part of the training data is set aside. */
  val: z.string().optional(),
  epochs: z.number().int().positive().optional(),
  /** Fits the schedule to this time, in place of a number of epochs. */
  minutes: z.number().positive().optional(),
  seed: z.number().int().default(0),
  recipe: z.enum(RECIPE_NAMES).default('cpu'),
  learningRate: z.number().positive().optional(),
  batchSize: z.number().int().positive().max(65536).optional(),
  /** How many of the first blocks stay as they are. */
  freeze: z.number().int().nonnegative().optional(),
  /** Of the frozen blocks. */
  precision: z.enum(PRECISIONS).default('int8'),
  /** The heads that a backbone gets for detection. */
  detector: z.enum(DETECTOR_KINDS).optional(),
  /** Has a detector see every page in black and white, which suits archival ones. */
  binarize: z.boolean().optional(),
  /** The ResNet that a text encoder gets as DocFormer's eyes, or `none`. */
  vision: z.string().optional(),
  /** Has an extractor whose labels come with words learn from OCR's words too. */
  ocr: z.boolean().optional(),
  /** The tokenizer whose codes DiT predicts. Without one, one is trained first. */
  tokenizer: z.string().optional(),
  /** Which of DocFormer's pre-training tasks count. */
  objectives: z.array(z.enum(OBJECTIVES)).min(1).readonly().optional(),
});

export type JobSettings = z.infer<typeof jobSettingsSchema>;

/** The numbers that the training loop needs, whatever the task. */
export interface Recipe extends Schedule {
  epochs: number;
  batchSize: number;
  /** A batch runs in parts of this size, whose gradients add up. */
  microBatchSize: number;
  clipNorm: number;
}

export interface JobOptions {
  seed: number;
  /** Of the frozen blocks. What is trained is always fp32. */
  precision: Precision;
  threads?: number;
  onProgress?: ProgressListener;
}

/** `recipe`, with what the user chose in place of its own numbers. */
export function withSettings<T extends Recipe & { frozenBlocks: number }>(
  recipe: T,
  settings: JobSettings,
): T {
  return {
    ...recipe,
    epochs: settings.epochs ?? recipe.epochs,
    batchSize: settings.batchSize ?? recipe.batchSize,
    learningRate: settings.learningRate ?? recipe.learningRate,
    frozenBlocks: settings.freeze ?? recipe.frozenBlocks,
  };
}

/** A line for the model card. It gives away no folder. */
export function describeStart(from: string, { recipe, seed }: JobSettings): string {
  return `Started from \`${existsSync(from) ? basename(from) : from}\`, with the \`${recipe}\` recipe and seed ${seed}.`;
}

export interface Validation {
  samples: number;
  loss: number;
  /** By name. The first is the one that picks the best weights; higher is better. */
  scores: Record<string, number>;
  classes?: Pick<ClassScores, 'labels' | 'confusion'>;
  /** Draws what the model made of some of the samples: image files, by their paths in the run. */
  pictures?: () => Promise<Map<string, Uint8Array>>;
}

/** One step's samples: how many came before them, how many they are, and the draws that augment them. */
export interface Step {
  first: number;
  count: number;
  random: Random;
}

interface JobBasics {
  model: Module;
  config: ModelConfig;
  /** Lines for the model card, on where the model came from. */
  provenance: string[];
  recipe: Recipe;
  trainables: Trainable[];
  /** A mean over the samples that are fed. It may read the input `progress`, which runs from 0 to 1. */
  loss: Tensor;
  /** The terms of `loss`, by name. Each gets a column in the log. */
  terms?: Record<string, Tensor>;
  statistics?: Statistic[];
  /** Faster forms for the frozen parts of `loss`. */
  substitute?: EncodeOptions['substitute'];
  /** In an epoch. */
  samples: number;
  /** Changes whenever the data does, so that a run never resumes on other data. */
  dataFingerprint: string;
  /** What must be trained before a run that starts afresh, in place. Its run is kept under `name`. */
  prelude?: { name: string; timeShare: number; prepare(): Promise<TrainingJob> };
  /** Readies the weights of a run that starts afresh, in place. */
  warmUp?(): Promise<void>;
  /** Scores the model's present weights on the validation part. */
  validate(): Promise<Validation>;
  close?(): Promise<void>;
}

export interface ListedJob extends JobBasics {
  /** What to feed for these training samples, augmented by draws from `random`. */
  feeds(indices: readonly number[], random: Random): Promise<Feeds>;
}

export interface StreamedJob extends JobBasics {
  /** A batch for each of `steps`, less its bad samples, and so at times an empty one. */
  batches(steps: Iterable<Step>): AsyncGenerator<MicroBatch[]>;
}

/** A model, its data and its loss, as a task hands them to the one training loop. */
export type TrainingJob = ListedJob | StreamedJob;

/** The stored tensors that training changes. */
export function liveTensors({
  trainables,
  statistics = [],
}: Pick<TrainingJob, 'trainables' | 'statistics'>): Parameter[] {
  return [
    ...trainables.map(({ parameter }) => parameter),
    ...statistics.map(({ stored }) => stored),
  ];
}

export function validationOf({
  samples,
  loss,
  accuracy,
  labels,
  confusion,
}: ClassScores): Validation {
  return { samples, loss, scores: { accuracy }, classes: { labels, confusion } };
}
