// DiT-B beside transformers and a hand-made int8 export: speed, accuracy, export and training.
import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import sharp from 'sharp';
import type { LabelledFile } from '../src/datasets/classes/labels.js';
import { listClasses } from '../src/datasets/classes/listing.js';
import { Analyzer, exportModel } from '../src/index.js';
import { crossEntropy, oneHot } from '../src/nn/losses.js';
import { pixelsInput } from '../src/tasks/classify/inputs.js';
import { loadClassifier } from '../src/tasks/classify/model.js';
import { classifyRecipe } from '../src/tasks/classify/recipes.js';
import { floats } from '../src/tensor/array.js';
import { Random } from '../src/tensor/random.js';
import { input } from '../src/tensor/sources.js';
import { locateModel } from '../src/weights/locate.js';
import {
  DATA,
  median,
  report,
  runCommand,
  runPeer,
  secondsOf,
  times,
  workPath,
} from './harness.js';
import { timeSteps } from './training-step.js';

const MODEL = workPath('dit-base');
const ROUNDS = 5;
const STEPS = 3;

interface Round {
  seconds: number;
  labels: (string | undefined)[];
}

/** Fits the model's head to every second page, if that has not been done, and gives the others. */
async function prepare(): Promise<LabelledFile[]> {
  const { files } = await listClasses([join(DATA, 'rvl_cdip')]);
  const fitted = files
    .filter((_, index) => index % 2 === 0)
    .map(({ path, label }) => [path, label]);
  if (!existsSync(join(MODEL, 'int8.onnx'))) runPeer('prepare', [MODEL], fitted);
  return files.filter((_, index) => index % 2 === 1);
}

async function withPagewise(paths: string[]): Promise<Round> {
  const analyzer = await Analyzer.open({ models: [MODEL], only: ['class'] });
  await analyzer.analyze(paths[0]);
  const labels: Round['labels'] = [];
  const seconds = await secondsOf(async () => {
    for await (const { page } of analyzer.stream(paths)) labels.push(page?.class?.label);
  });
  await analyzer.close();
  return { seconds, labels };
}

export async function benchClassifying(): Promise<void> {
  const pages = await prepare();
  const peer = (kind: string) => (paths: string[]) =>
    runPeer<Round>('classify', [MODEL, kind], paths);
  const entrants = Object.entries({
    'Pagewise, int8': withPagewise,
    'transformers, fp32': peer('fp32'),
    'transformers, bf16': peer('bf16'),
    'ONNX Runtime, int8 by hand': peer('onnx'),
  }).map(([name, run]) => ({ name, run, milliseconds: [] as number[], right: 0 }));
  for (let round = 0; round < ROUNDS; round++) {
    const part = pages.filter((_, index) => index % ROUNDS === round);
    for (const entrant of entrants) {
      const { seconds, labels } = await entrant.run(part.map(({ path }) => path));
      entrant.milliseconds.push((1000 * seconds) / part.length);
      entrant.right += part.filter(({ label }, index) => label === labels[index]).length;
    }
  }
  const ours = median(entrants[0].milliseconds);
  report(`DiT-B, ${pages.length} scans from file to class`, [
    ['', 'ms a page', 'Pagewise is', 'accuracy'],
    ...entrants.map(({ name, milliseconds, right }) => {
      const time = median(milliseconds);
      return [name, time.toFixed(1), times(time / ours), (right / pages.length).toFixed(4)];
    }),
  ]);
}

export async function benchStart(): Promise<void> {
  const [{ path }] = await prepare();
  const cache = { PAGEWISE_CACHE: workPath('cache') };
  const rows = [];
  for (const model of ['classifier', MODEL]) {
    rmSync(cache.PAGEWISE_CACHE, { recursive: true, force: true });
    const run = (): number =>
      runCommand(['analyze', path, '--only', 'class', '--model', model], cache).seconds;
    const [first, ...later] = Array.from({ length: 1 + ROUNDS }, run);
    rows.push([
      `Pagewise, ${model === MODEL ? 'DiT-B' : model}`,
      first.toFixed(2),
      median(later).toFixed(2),
    ]);
  }
  const large = workPath('600-dpi.jpg');
  await sharp(path).resize(5100, 6600, { fit: 'fill' }).tint('#c8b48c').jpeg().toFile(large);
  const runLarge = (): number =>
    runCommand(['analyze', large, '--only', 'class', '--model', MODEL], cache).seconds;
  rows.push([
    'Pagewise, DiT-B, 600 dpi in colour',
    '',
    median(Array.from({ length: ROUNDS }, runLarge)).toFixed(2),
  ]);
  const seconds = [];
  for (let i = 0; i < 3; i++)
    seconds.push(await secondsOf(() => runPeer('classify', [MODEL, 'fp32'], [path])));
  rows.push(['transformers, DiT-B', '', median(seconds).toFixed(2)]);
  report("From the start of the command to one scan's class", [
    ['', 's, first use', 's, later'],
    ...rows,
  ]);
}

export async function benchExport(): Promise<void> {
  const paths = (await prepare()).slice(0, 8).map(({ path }) => path);
  const file = workPath('exported.onnx');
  await exportModel(MODEL, file, { force: true });
  const difference = runPeer<number>('exported', [MODEL, file], paths);
  rmSync(file);
  report("DiT-B's export in Python's ONNX Runtime", [
    ["largest difference from PyTorch's logits", difference.toExponential(1)],
  ]);
}

async function timeFineTuning(batchSize: number): Promise<number[]> {
  const { network, config } = await loadClassifier(await locateModel(MODEL));
  const recipe = classifyRecipe('paper', config.architecture, 0, true);
  const { microBatchSize: samples } = recipe;
  const classes = config.labels.length;
  network.backbone.setDropPath(0.1);
  const logits = network.inTraining(() => network.forward(pixelsInput(config.preprocessing)));
  const trainables = network.trainables(recipe);
  const loss = crossEntropy(logits, input('targets', ['batch', classes]));
  const random = new Random(0);
  const pixels = floats([samples, 3, 224, 224]);
  pixels.data.forEach((_, i) => (pixels.data[i] = random.uniform()));
  const feeds = { pixels, targets: oneHot(Array<number>(samples).fill(0), classes) };
  const batch = Array.from({ length: batchSize / samples }, () => ({ feeds, samples }));
  return timeSteps({ loss, trainables }, batch, STEPS);
}

export async function benchTrainingStep(): Promise<void> {
  await prepare();
  const rows = [];
  for (const size of [4, 16]) {
    const ours = median(await timeFineTuning(size));
    const theirs = median(runPeer<number[]>('train_step', [MODEL, size, STEPS]));
    rows.push([`batch of ${size}`, ours.toFixed(2), theirs.toFixed(2), times(theirs / ours)]);
  }
  report('A training step of all of DiT-B, in fp32', [
    ['', 'Pagewise, s', 'PyTorch, s', 'Pagewise is'],
    ...rows,
  ]);
}
