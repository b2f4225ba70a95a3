import { z } from 'zod';
import { UsageError } from '../system/errors.js';
import { prepareClassifyJob } from '../tasks/classify/prepare.js';
import { prepareDetectJob } from '../tasks/detect/prepare.js';
import { prepareExtractJob } from '../tasks/extract/prepare.js';
import { jobSettingsSchema } from '../tasks/job.js';
import { commonOptionsSchema, parseOptions } from '../tasks/options.js';
import { runTraining } from './loop.js';
import { planRun } from './run-settings.js';

const PREPARERS = {
  classify: prepareClassifyJob,
  detect: prepareDetectJob,
  extract: prepareExtractJob,
};

/** The settings that only some tasks have. */
const OWN_SETTINGS = {
  detector: ['detect'],
  binarize: ['detect'],
  vision: ['classify', 'extract'],
  ocr: ['extract'],
};

export type TrainingTask = keyof typeof PREPARERS;

const trainOptionsSchema = commonOptionsSchema
  .extend({
    ...jobSettingsSchema.shape,
    /** A new or empty folder. The next free `runs/<task>-N`, by default. */
    out: z.string().min(1).optional(),
    /** Goes on with the run in `out`, with the settings that it began with. */
    resume: z.boolean().optional(),
    /** Hears of each bad sample before training starts. */
    onProblem: z
      .custom<(problem: string) => void>((value) => typeof value === 'function')
      .optional(),
  })
  .refine(({ epochs, minutes }) => !(epochs && minutes), 'give epochs or minutes, not both');

export type TrainOptions = z.input<typeof trainOptionsSchema>;

export interface TrainResult {
  /** The run folder, which is also the model with the best weights. */
  out: string;
  steps: number;
  seconds: number;
  /** Of the best weights. */
  validation: { samples: number; loss: number; scores: Record<string, number> };
  /** One line for each sample that was left out, with its name and the cause. */
  problems: string[];
}

/** Trains a model on labelled pages. */
export async function train(
  task: TrainingTask,
  data: string | readonly string[],
  options: TrainOptions = {},
): Promise<TrainResult> {
  const startedAt = performance.now();
  if (!Object.hasOwn(PREPARERS, task)) {
    throw new UsageError(`there is no task "${task}": give ${Object.keys(PREPARERS).join(', ')}`);
  }
  const { threads, password, languages, onProgress, onProblem, ...parsed } = parseOptions(
    trainOptionsSchema,
    options,
  );
  // Only what was given, without the defaults, may disagree with a resumed run.
  const given = Object.fromEntries(
    Object.entries(options).filter(([key]) => key in jobSettingsSchema.shape),
  );
  for (const [name, tasks] of Object.entries(OWN_SETTINGS)) {
    if (given[name] !== undefined && !tasks.includes(task))
      throw new UsageError(`--${name} is for ${tasks.join(' and ')}, not for ${task}`);
  }
  const { out, settings, claim } = await planRun(task, given, parsed);

  const problems: string[] = [];
  const job = await PREPARERS[task](
    [data].flat(),
    settings,
    { threads, password, languages, onProgress },
    (problem) => {
      problems.push(problem);
      onProblem?.(problem);
    },
  );
  try {
    await claim();
    const { seed, minutes } = settings;
    const { step, seconds, best } = await runTraining(job, {
      out,
      seed,
      minutes,
      startedAt,
      threads,
      onProgress,
    });
    const { samples, loss, scores } = best?.validation ?? (await job.validate());
    return { out, steps: step, seconds, validation: { samples, loss, scores }, problems };
  } finally {
    await job.close?.();
  }
}
