import { z } from 'zod';
import { UsageError } from '../system/errors.js';
import { prepareClassifyJob } from '../tasks/classify/prepare.js';
import { prepareDetectJob } from '../tasks/detect/prepare.js';
import { prepareExtractJob } from '../tasks/extract/prepare.js';
import { jobSettingsSchema } from '../tasks/job.js';
import { commonOptionsSchema, parseOptions } from '../tasks/options.js';
import { prepareMaskedJob } from '../tasks/pretrain/masked-job.js';
import { prepareTextJob } from '../tasks/pretrain/text-job.js';
import { prepareTokenizerJob } from '../tasks/pretrain/tokenizer-job.js';
import { runTraining } from './loop.js';
import { Problems } from './problems.js';
import { planRun } from './run-settings.js';

const PREPARERS = {
  classify: prepareClassifyJob,
  detect: prepareDetectJob,
  extract: prepareExtractJob,
  tokenizer: prepareTokenizerJob,
  'pretrain-dit': prepareMaskedJob,
  'pretrain-docformer': prepareTextJob,
};

/** The settings that only some tasks have. */
const OWN_SETTINGS = {
  detector: ['detect'],
  binarize: ['detect'],
  vision: ['classify', 'extract', 'pretrain-docformer'],
  ocr: ['extract'],
  freeze: ['classify', 'detect', 'extract'],
  tokenizer: ['pretrain-dit'],
  objectives: ['pretrain-docformer'],
};

export type TrainingTask = keyof typeof PREPARERS;

const trainOptionsSchema = commonOptionsSchema
  .extend({
    ...jobSettingsSchema.shape,
    /** A new or empty folder. The next free `runs/<task>-N`, by default. */
    out: z.string().min(1).optional(),
    /** Goes on with the run in `out`, with the settings that it began with. */
    resume: z.boolean().optional(),
    /** Hears of each bad sample: before training starts, or of a corpus, when it is met. */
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

/** Trains a model on labelled pages, or pre-trains one on a corpus. */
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
      throw new UsageError(
        `--${name} is for ${new Intl.ListFormat('en-GB').format(tasks)}, not for ${task}`,
      );
  }
  const { out, settings, claim } = await planRun(task, given, parsed);

  const problems = new Problems(onProblem);
  const job = await PREPARERS[task](
    [data].flat(),
    settings,
    { threads, password, languages, onProgress },
    problems.add,
  );
  try {
    await claim();
    const { seed, minutes } = settings;
    const onSave = (): Promise<void> => problems.save(out);
    const { step, seconds, best } = await runTraining(job, {
      out,
      seed,
      minutes,
      startedAt,
      threads,
      onProgress,
      onSave,
    }).finally(onSave);
    const { samples, loss, scores } = best?.validation ?? (await job.validate());
    return {
      out,
      steps: step,
      seconds,
      validation: { samples, loss, scores },
      problems: problems.all,
    };
  } finally {
    await job.close?.();
  }
}
