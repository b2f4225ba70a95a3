// A step of each kind of pre-training, beside PyTorch's on inputs of the same shapes.
import { join } from 'node:path';
import { jobSettingsSchema, type JobSettings } from '../src/tasks/job.js';
import { prepareMaskedJob } from '../src/tasks/pretrain/masked-job.js';
import { prepareTextJob } from '../src/tasks/pretrain/text-job.js';
import { prepareTokenizerJob } from '../src/tasks/pretrain/tokenizer-job.js';
import { floats } from '../src/tensor/array.js';
import { batches } from '../src/training/batches.js';
import { DATA, median, python, report, runPython, times } from './harness.js';
import { timeSteps } from './training-step.js';

const CORPUS = join(DATA, 'funsd/training_data/images');
const PAPER = { recipe: 'paper' } as const;

const TRIALS: [string, typeof prepareTextJob, Partial<JobSettings>, steps: number][] = [
  ['dvae-small', prepareTokenizerJob, {}, 15],
  ['dit-micro', prepareMaskedJob, {}, 15],
  ['docformer-tiny', prepareTextJob, {}, 15],
  ['dvae-base', prepareTokenizerJob, { ...PAPER, batchSize: 1 }, 2],
  ['dit-base', prepareMaskedJob, { ...PAPER, batchSize: 8 }, 2],
  ['docformer-base', prepareTextJob, { ...PAPER, batchSize: 3 }, 2],
];

export async function benchPretrainingSteps(): Promise<void> {
  const rows = [];
  for (const [from, prepare, settings, steps] of TRIALS) {
    const job = await prepare(
      [CORPUS],
      jobSettingsSchema.parse({ from, ...settings }),
      {},
      console.error,
    );
    const batch = [];
    // The first batch of an epoch may be a page short, and the last never is.
    for await (const parts of batches(job, 0, Math.ceil(job.samples / job.recipe.batchSize) - 1)) {
      const progress = floats([], [0]);
      batch.push(...parts.map((part) => ({ ...part, feeds: { ...part.feeds, progress } })));
      break;
    }
    await job.close?.();
    const ours = median(await timeSteps(job, batch, steps));
    const parts = batch.map(({ feeds }) =>
      Object.fromEntries(Object.entries(feeds).map(([name, { shape }]) => [name, shape])),
    );
    const request = { config: job.config, parts, steps };
    const theirs = median(runPython<number[]>(python(), 'time_pretraining', [], request));
    const pages = parts.reduce((sum, { pixels }) => sum + pixels[0], 0);
    rows.push([from, pages, ours.toFixed(3), theirs.toFixed(3), times(theirs / ours)]);
  }
  report('A pre-training step', [
    ['', 'pages', 'Pagewise, s', 'PyTorch, s', 'Pagewise is'],
    ...rows,
  ]);
}
