// What pre-training costs: its start on a large corpus, and a step beside PyTorch's on the same shapes.
import { existsSync, mkdirSync, symlinkSync } from 'node:fs';
import { readdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { jobSettingsSchema, type JobSettings } from '../src/tasks/job.js';
import { prepareMaskedJob } from '../src/tasks/pretrain/masked-job.js';
import { prepareTextJob } from '../src/tasks/pretrain/text-job.js';
import { prepareTokenizerJob } from '../src/tasks/pretrain/tokenizer-job.js';
import { floats } from '../src/tensor/array.js';
import { batches } from '../src/training/batches.js';
import type { RunState } from '../src/training/checkpoint.js';
import { readSafetensors } from '../src/weights/safetensors.js';
import { DATA, median, python, report, runCommand, runPython, times, workPath } from './harness.js';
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

/** Links to the same scans, over and over, in one folder. */
async function writeCorpus(count: number): Promise<string> {
  const [folder, names] = [workPath(`corpus-${count}`), await readdir(CORPUS)];
  if (existsSync(folder)) return folder;
  mkdirSync(folder);
  for (let at = 0; at < count; at++)
    symlinkSync(join(CORPUS, names[at % names.length]), join(folder, `${at}.png`));
  return folder;
}

export async function benchLargeCorpus(): Promise<void> {
  const out = workPath('corpus-run');
  const rows = [];
  for (const count of [20_000, 200_000]) {
    await rm(out, { recursive: true, force: true });
    const args = ['train', 'tokenizer', await writeCorpus(count), '--minutes', '0.25'];
    const { megabytes } = runCommand([...args, '--out', out]);
    const { metadata } = await readSafetensors(join(out, 'checkpoint.safetensors'));
    const { firstStepAt } = JSON.parse(metadata.state) as RunState;
    rows.push([`${count} files`, firstStepAt.toFixed(1), megabytes]);
  }
  report('15 seconds of `train tokenizer`', [['', 'to the first step, s', 'peak MB'], ...rows]);
}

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
