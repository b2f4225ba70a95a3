import { labelFinder } from '../../datasets/classes/labels.js';
import { augmentAsPaper, eraseRandomly } from '../../datasets/paper-augmentation.js';
import { augmentScan } from '../../datasets/scan-augmentation.js';
import type { Split } from '../../datasets/split.js';
import { toGrey } from '../../documents/grey.js';
import { ClassTally } from '../../metrics/classification.js';
import { toPixels, type Preprocessing } from '../../models/preprocessing.js';
import { int8Forms } from '../../nn/int8.js';
import { crossEntropy, oneHot } from '../../nn/losses.js';
import { mapAhead } from '../../system/pipeline.js';
import { Random } from '../../tensor/random.js';
import { fusedForm } from '../../tensor/session.js';
import { input } from '../../tensor/sources.js';
import { validationOf, type JobOptions, type ListedJob } from '../job.js';
import { fingerprintOf, type PageStore } from '../labelled-pages.js';
import { validationSession } from '../validation-session.js';
import { pageFeeds, pixelsInput } from './inputs.js';
import { planInt8, withLabels, type Classifier } from './model.js';
import type { LabelledPage } from './pages.js';
import { fitHead } from './probe.js';
import type { ClassifyRecipe } from './recipes.js';

const CALIBRATION_PAGES = 6;
const MOST_PROBED_PAGES = 2000;

export interface ClassData extends Split<LabelledPage> {
  labels: string[];
  store: PageStore;
}

/** Copies the rows of the starting head, if it has one for every label. */
function keepKnownHead(start: Classifier, { network, config }: Classifier): boolean {
  const rows = config.labels.map(labelFinder(start.config.labels));
  if (!rows.every((row) => row !== undefined)) return false;
  const { weight, bias } = start.network.head;
  const { width } = config.architecture;
  rows.forEach((row, index) => {
    network.head.weight.value.data.set(
      weight.value.data.subarray(row * width, (row + 1) * width),
      index * width,
    );
    network.head.bias.value.data[index] = bias.value.data[row];
  });
  return true;
}

/** A model is scored on what it was trained on: whole pages, or the paper's central crop. */
function preprocessingFor({ augmentation }: ClassifyRecipe, given: Preprocessing): Preprocessing {
  const plain = { ...given, beforeCrop: undefined, filter: 'bilinear' } as const;
  if (augmentation === 'scan') return plain;
  return {
    ...plain,
    filter: 'bicubic',
    beforeCrop: { shortSide: Math.trunc(given.width / 0.875) },
  };
}

/** Fine-tunes `start` on labelled pages. */
export async function classifyJob(
  start: Classifier,
  data: ClassData,
  recipe: ClassifyRecipe,
  { seed, precision, threads, onProgress }: JobOptions,
): Promise<ListedJob> {
  const { labels, training, validation, store } = data;
  const model = withLabels(start, labels, seed);
  const { network, config } = model;
  const preprocessing = (config.preprocessing = preprocessingFor(recipe, config.preprocessing));
  const isHeadKept = keepKnownHead(start, model);
  const classOf = ({ label }: LabelledPage): number => labels.indexOf(label);
  const drawn = new Random(seed, 'probe').shuffled(training);

  let substitute = fusedForm;
  if (precision === 'int8' && recipe.frozenBlocks > 0) {
    const pages = await Promise.all(
      drawn.slice(0, CALIBRATION_PAGES).map((page) => store.read(page)),
    );
    substitute = int8Forms(
      network,
      start.config.int8 ?? (await planInt8(model, pages, { threads })),
    );
  }

  network.backbone.setDropPath(recipe.dropPath, recipe.frozenBlocks);
  const trainables = network.trainables(recipe);
  const [pixels, targets] = [
    pixelsInput(preprocessing),
    input('targets', ['batch', labels.length]),
  ];
  const loss = network.inTraining(() =>
    crossEntropy(network.forward(pixels), targets, recipe.labelSmoothing),
  );

  const features = network.features(pixels);
  const logits = network.head.forward(features);
  const inference = validationSession({ features, logits }, { trainables, substitute, threads });
  async function* infer(
    pages: LabelledPage[],
  ): AsyncGenerator<[LabelledPage, Float32Array, Float32Array]> {
    for await (const [page, raster] of mapAhead(
      pages,
      3,
      async (page) => [page, await store.read(page)] as const,
    )) {
      const outputs = await inference.run(pageFeeds(raster, preprocessing));
      yield [page, outputs.features.data, outputs.logits.data];
    }
  }

  return {
    model: network,
    config,
    provenance: [],
    recipe,
    trainables,
    loss,
    substitute,
    samples: training.length,
    dataFingerprint: fingerprintOf(data, ({ label }) => label),
    async feeds(indices, random) {
      const pages = indices.map((index) => training[index]);
      const augment = recipe.augmentation === 'paper' ? augmentAsPaper : augmentScan;
      const rasters = (await Promise.all(pages.map((page) => store.read(page)))).map((raster) =>
        augment(
          config.architecture.channels === 1 ? toGrey(raster) : raster,
          preprocessing,
          random,
        ),
      );
      const batch = toPixels(rasters, preprocessing);
      if (recipe.augmentation === 'paper') eraseRandomly(batch, random);
      return { pixels: batch, targets: oneHot(pages.map(classOf), labels.length) };
    },
    async warmUp() {
      if (isHeadKept || !recipe.probe) return;
      const pages = drawn.slice(0, MOST_PROBED_PAGES);
      const rows: Float32Array[] = [];
      for await (const [, row] of infer(pages)) {
        rows.push(row);
        onProgress?.({ title: 'Fitting the head', done: rows.length, total: pages.length });
      }
      await fitHead(network.head, rows, pages.map(classOf), { threads });
    },
    async validate() {
      const tally = new ClassTally(labels);
      for await (const [page, , row] of infer(validation)) tally.add(row, classOf(page));
      return validationOf(tally.scores());
    },
    close: () => inference.close(),
  };
}
