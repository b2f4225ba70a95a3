import { z } from 'zod';
import type { ClassScores } from '../metrics/classification.js';
import type { Trainable } from '../nn/adamw.js';
import type { Module } from '../nn/module.js';
import type { Schedule } from '../nn/schedule.js';
import type { EncodeOptions } from '../tensor/onnx.js';
import type { Random } from '../tensor/random.js';
import type { Feeds } from '../tensor/session.js';
import type { Tensor } from '../tensor/tensor.js';
import type { ModelConfig } from '../weights/model-folder.js';
import { PRECISIONS } from './options.js';

export const RECIPE_NAMES = ['cpu', 'paper'] as const;
export type RecipeName = (typeof RECIPE_NAMES)[number];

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

export interface Validation {
  samples: number;
  loss: number;
  /** By name. The first is the one that picks the best weights; higher is better. */
  scores: Record<string, number>;
  classes?: Pick<ClassScores, 'labels' | 'confusion'>;
}

/** A model, its data and its loss, as a task hands them to the one training loop. */
export interface TrainingJob {
  model: Module;
  config: ModelConfig;
  /** Lines for the model card, on where the model came from. */
  provenance: string[];
  recipe: Recipe;
  trainables: Trainable[];
  /** A mean over the samples that are fed. */
  loss: Tensor;
  /** Faster forms for the frozen parts of `loss`. */
  substitute?: EncodeOptions['substitute'];
  samples: number;
  /** Changes whenever the data does, so that a run never resumes on other data. */
  dataFingerprint: string;
  /** What to feed for these training samples, augmented by draws from `random`. */
  feeds(indices: readonly number[], random: Random): Promise<Feeds>;
  /** Readies the weights of a run that starts afresh, in place. */
  warmUp?(): Promise<void>;
  /** Scores the model's present weights on the validation part. */
  validate(): Promise<Validation>;
  close?(): Promise<void>;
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
