import { z } from 'zod';
import { InputError } from '../system/errors.js';
import { parseWith } from '../system/files.js';
import { isFloat, type FloatArray } from '../tensor/array.js';
import { requireTensor } from '../weights/assign.js';
import { FORMAT_VERSION } from '../weights/model-folder.js';
import { readSafetensors, writeSafetensors } from '../weights/safetensors.js';

const validationSchema = z.object({
  samples: z.number(),
  loss: z.number(),
  scores: z.record(z.string(), z.number()),
  classes: z
    .object({ labels: z.array(z.string()), confusion: z.array(z.array(z.number())) })
    .optional(),
});

const logRowSchema = z.object({
  step: z.number(),
  epoch: z.number(),
  seconds: z.number(),
  learningRate: z.number(),
  /** The mean over the steps since the row before. */
  loss: z.number(),
  terms: z.record(z.string(), z.number()).default({}),
  validation: validationSchema.omit({ classes: true }).optional(),
});

const stateSchema = z.object({
  formatVersion: z.literal(FORMAT_VERSION),
  dataFingerprint: z.string(),
  /** How many steps are done. With the seed, it fixes all that is drawn from here on. */
  step: z.number().int().nonnegative(),
  seconds: z.number(),
  /** When the first step began. A schedule by the clock starts there. */
  firstStepAt: z.number(),
  finished: z.boolean(),
  /** The losses of steps that have no row yet. */
  recentLosses: z.array(z.number()),
  /** The sum of each term of those losses. */
  recentTerms: z.record(z.string(), z.number()).default({}),
  log: z.array(logRowSchema),
  best: z.object({ step: z.number(), validation: validationSchema }).optional(),
});

export type LogRow = z.infer<typeof logRowSchema>;
export type RunState = z.infer<typeof stateSchema>;

export function freshState(dataFingerprint: string): RunState {
  const start = { step: 0, seconds: 0, firstStepAt: 0, finished: false, recentLosses: [], log: [] };
  return { formatVersion: FORMAT_VERSION, dataFingerprint, ...start, recentTerms: {} };
}

/** Weights, optimiser and progress share one file, so that they can never be out of step. */
export async function writeCheckpoint(
  path: string,
  arrays: ReadonlyMap<string, FloatArray>,
  state: RunState,
): Promise<void> {
  await writeSafetensors(path, arrays, { state: JSON.stringify(state) });
}

/** Fills `arrays` from a checkpoint of a run on the same data. */
export async function restoreCheckpoint(
  path: string,
  arrays: ReadonlyMap<string, FloatArray>,
  dataFingerprint: string,
): Promise<RunState> {
  const { tensors, metadata } = await readSafetensors(path);
  const state = parseWith(stateSchema, JSON.parse(metadata.state ?? 'null'), path);
  if (state.dataFingerprint !== dataFingerprint) {
    throw new InputError(
      `${path}: the data has changed since this run began: restore it, or start a new run --from this one`,
    );
  }
  const saved = new Map(
    [...tensors].flatMap(([name, t]) => (isFloat(t) ? [[name, t] as const] : [])),
  );
  for (const [name, { shape, data }] of arrays)
    data.set(requireTensor(saved, path, name, shape).data);
  return state;
}
