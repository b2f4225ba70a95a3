// What pre-training on the shared pages adds to a model that is then given few labels.
// Every run is kept, so a benchmark that was stopped goes on where it was.
import { existsSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { evaluate, train, type TrainingTask, type TrainOptions } from '../src/index.js';
import { packagePath, readJson } from '../src/system/files.js';
import { report } from './harness.js';
import { layOutData, PRETRAINING, type Labelled } from './pretraining-data.js';

const SEEDS = [0, 1, 2];
const VIT = 'timm/vit_tiny_patch16_224.augreg_in21k_ft_in1k';
const MINILM = 'sentence-transformers/all-MiniLM-L6-v2';

interface Outcome {
  validation: number;
  test: number;
}

interface Trial {
  name: string;
  task: 'classify' | 'detect' | 'extract';
  data: Labelled;
  score: 'accuracy' | 'map50' | 'f1';
  /** Every start tries each of these with the first seed, and keeps the best on the validation part. */
  rates: number[];
  options: TrainOptions;
}

async function run(
  name: string,
  task: TrainingTask,
  data: string,
  options: TrainOptions,
): ReturnType<typeof train> {
  return train(task, data, {
    ...options,
    out: join(PRETRAINING, 'runs', name),
    resume: true,
    threads: 1,
  });
}

async function pretrained(...args: Parameters<typeof run>): Promise<string> {
  return (await run(...args)).out;
}

async function fineTune(name: string, trial: Trial, options: TrainOptions): Promise<Outcome> {
  const { task, data, score } = trial;
  const path = join(PRETRAINING, 'runs', name, 'outcome.json');
  if (existsSync(path)) return (await readJson(path)) as Outcome;
  const { out, validation } = await run(name, task, data.train, {
    ...trial.options,
    ...options,
    val: data.validation,
  });
  const scores = await evaluate(out, data.test, { precision: 'fp32', threads: 1 });
  const outcome = { validation: validation.scores[score], test: Number(scores[score]) };
  await writeFile(path, JSON.stringify(outcome));
  return outcome;
}

async function compare(trial: Trial, starts: Record<string, TrainOptions>): Promise<void> {
  const rows = [];
  for (const [start, options] of Object.entries(starts)) {
    const at = (learningRate: number, seed: number): Promise<Outcome> => {
      const name = `${trial.name} ${start} ${learningRate} ${seed}`.replace(/[^\w.]+/g, '-');
      return fineTune(name, trial, { ...options, learningRate, seed });
    };
    const tried: number[] = [];
    for (const rate of trial.rates) tried.push((await at(rate, SEEDS[0])).validation);
    const rate = trial.rates[tried.indexOf(Math.max(...tried))];
    const scores: number[] = [];
    for (const seed of SEEDS) scores.push((await at(rate, seed)).test);
    const mean = scores.reduce((sum, score) => sum + score) / scores.length;
    rows.push([start, rate, ...[...scores, mean].map((score) => score.toFixed(3))]);
  }
  const header = ['start', 'rate', ...SEEDS.map((seed) => `seed ${seed}`), `mean ${trial.score}`];
  report(trial.name, [header, ...rows]);
}

async function microStarts(): Promise<Record<string, TrainOptions>> {
  const from = await pretrained('dit', 'pretrain-dit', layOutData().pictures, {});
  return { random: { from: 'dit-micro' }, 'pre-trained': { from } };
}

export async function benchTokenizer(): Promise<void> {
  const { pictures, classes, tables } = layOutData();
  const tokenizer = join(await pretrained('dit', 'pretrain-dit', pictures, {}), 'tokenizer');
  const unseen = { 'RVL-CDIP': classes.test, cTDaR: tables.test, sample: packagePath('samples') };
  const rows = [];
  for (const [name, data] of Object.entries(unseen)) {
    const { samples, detail, codeUse } = await evaluate(tokenizer, data);
    rows.push([name, samples, (1 - Number(detail)).toFixed(3), Number(codeUse).toFixed(3)]);
  }
  report('The tokenizer on unseen pages', [
    ['', 'pages', "error over shrinking's", 'codes used'],
    ...rows,
  ]);
}

export async function benchPretrainedClasses(): Promise<void> {
  const trial = { task: 'classify', data: layOutData().classes, score: 'accuracy' } as const;
  await compare(
    { ...trial, name: 'classes', rates: [3e-4, 1e-3], options: {} },
    await microStarts(),
  );
}

export async function benchPretrainedTables(): Promise<void> {
  const trial = { task: 'detect', data: layOutData().tables, score: 'map50' } as const;
  const options = { epochs: 12, batchSize: 2 };
  await compare({ ...trial, name: 'tables', rates: [4e-4, 1e-3], options }, await microStarts());
}

export async function benchPretrainedForms(): Promise<void> {
  const { texts, forms } = layOutData();
  const starts: Record<string, TrainOptions> = { random: { from: 'docformer-tiny' } };
  for (const objectives of [['mlm', 'ltr', 'tdi'], ['mlm'], ['mlm', 'ltr']] as const) {
    const name = objectives.join('+');
    starts[name] = {
      from: await pretrained(name, 'pretrain-docformer', texts, { objectives, epochs: 4 }),
    };
  }
  const trial = { task: 'extract', data: forms, score: 'f1' } as const;
  await compare({ ...trial, name: 'forms', rates: [3e-4, 1e-3], options: { epochs: 12 } }, starts);
}

export async function benchWarmClasses(): Promise<void> {
  const { pictures, classes } = layOutData();
  const tokenizer = join(await pretrained('dit', 'pretrain-dit', pictures, {}), 'tokenizer');
  const from = await pretrained('vit', 'pretrain-dit', pictures, { from: VIT, tokenizer });
  await compare(
    {
      name: 'warm classes',
      task: 'classify',
      data: classes,
      score: 'accuracy',
      rates: [6e-5, 3e-4],
      options: {},
    },
    { 'ViT-tiny': { from: VIT }, 'pre-trained': { from } },
  );
}

export async function benchWarmForms(): Promise<void> {
  const { texts, forms } = layOutData();
  const plain = { from: MINILM, vision: 'none' };
  const from = await pretrained('minilm', 'pretrain-docformer', texts, { ...plain, epochs: 2 });
  await compare(
    {
      name: 'warm forms',
      task: 'extract',
      data: forms,
      score: 'f1',
      rates: [2e-4],
      options: { epochs: 8 },
    },
    { MiniLM: plain, 'pre-trained': { from } },
  );
}
