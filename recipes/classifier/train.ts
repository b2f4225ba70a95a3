// Trains the built-in `classifier`: npx tsx recipes/classifier/train.ts <folder of RVL-CDIP classes>
// A ViT-B teacher is pruned to a third, and then learns the classes while it follows the teacher's
// tokens. Run it again to resume.
import { existsSync } from 'node:fs';
import { progressBar } from '../../src/cli/progress-bar.js';
import { listClasses } from '../../src/datasets/classes/listing.js';
import { RVL_CDIP_LABELS } from '../../src/datasets/rvl-cdip.js';
import { setAside } from '../../src/datasets/split.js';
import type { DitArchitecture } from '../../src/models/dit/architecture.js';
import { DitClassifier } from '../../src/models/dit/classifier.js';
import { fitPage, toPixels, wholePage } from '../../src/models/preprocessing.js';
import { int8Forms } from '../../src/nn/int8.js';
import { crossEntropy } from '../../src/nn/losses.js';
import { chunks } from '../../src/system/pipeline.js';
import { pixelsInput } from '../../src/tasks/classify/inputs.js';
import { classifyJob } from '../../src/tasks/classify/job.js';
import {
  classifierOf,
  loadClassifier,
  planInt8,
  type Classifier,
} from '../../src/tasks/classify/model.js';
import { PageStore } from '../../src/tasks/classify/pages.js';
import type { ClassifyRecipe } from '../../src/tasks/classify/recipes.js';
import { READING_SIDE } from '../../src/tasks/upright-page.js';
import { Random } from '../../src/tensor/random.js';
import { evaluate } from '../../src/tensor/session.js';
import type { Tensor } from '../../src/tensor/tensor.js';
import { runTraining } from '../../src/training/loop.js';
import { weightsOf } from '../../src/weights/assign.js';
import { locateModel } from '../../src/weights/locate.js';
import { writeModelFolder } from '../../src/weights/model-folder.js';
import { prune } from './prune.js';

const SEED = 0;
const TEACHER = 'google/siglip-base-patch16-224';
const [PRUNED, RUN, RESULT] = ['runs/classifier-pruned', 'runs/classifier', 'builtin/classifier'];
const PRUNING_PAGES = 192;
const PREPROCESSING = wholePage(224, 1);
/** Of the squared errors of the normalised tokens, and of their mean over the page. */
const [TOKEN_WEIGHT, PAGE_WEIGHT] = [4, 16];
const RECIPE: ClassifyRecipe = {
  epochs: 14,
  batchSize: 16,
  microBatchSize: 4,
  learningRate: 2e-4,
  finalLearningRate: 1e-6,
  warmup: 0.05,
  clipNorm: 1,
  layerDecay: 0.9,
  weightDecay: 0.05,
  frozenBlocks: 0,
  dropPath: 0.05,
  labelSmoothing: 0.1,
  augmentation: 'scan',
  probe: true,
};

/** A model with another shape, which has those weights of `source` that fit it. */
function reshaped({ network, config }: Classifier, changes: Partial<DitArchitecture>): Classifier {
  const result = new DitClassifier({ ...config.architecture, ...changes }, 0);
  const known = network.parameters();
  for (const [name, parameter] of result.parameters()) {
    const source = known.get(name);
    if (source?.dims.join() === parameter.dims.join()) parameter.assign(source.value.data);
  }
  return classifierOf(result, [], PREPROCESSING);
}

const bar = progressBar();
const colour = await loadClassifier(await locateModel(TEACHER, bar.update));
const teacher = reshaped(colour, { channels: 1 });
const { grey } = await evaluate({ grey: colour.network.backbone.patchEmbedding.weight.sum([1]) });
teacher.network.backbone.patchEmbedding.weight.assign(grey.data);

const store = new PageStore(READING_SIDE, { onProgress: bar.update }, 2e9);
const { pages, problems } = await store.check(await listClasses([process.argv[2]]));
if (problems.length > 0) throw new Error(problems.join('\n'));
const data = { ...setAside(pages, SEED), labels: [...RVL_CDIP_LABELS], store };
const drawn = new Random(SEED, 'prune').shuffled(data.training).slice(0, PRUNING_PAGES);
const rasters = await Promise.all(drawn.map((page) => store.read(page)));

if (!existsSync(PRUNED)) {
  const { network, config } = reshaped(teacher, { heads: 4, mlpWidth: 1024 });
  const batches = chunks(rasters, 16).map((batch) => ({
    pixels: toPixels(
      batch.map((page) => fitPage(page, PREPROCESSING)),
      PREPROCESSING,
    ),
  }));
  await prune(teacher.network.backbone, network.backbone, pixelsInput(PREPROCESSING), batches);
  await writeModelFolder(PRUNED, { config, weights: weightsOf(network) });
}

function distillation({ network }: Classifier, pixels: Tensor, targets: Tensor): Tensor {
  const tokens = network.backbone.forward(pixels);
  const logits = network.head.forward(network.pool(tokens));
  // The teacher's last norm is frozen, and has neither scale nor shift.
  const { norm, backbone } = teacher.network;
  const wanted = backbone.forward(pixels);
  const tokenError = norm.forward(tokens).sub(norm.forward(wanted));
  const pageError = teacher.network.pool(tokens).sub(teacher.network.pool(wanted));
  return crossEntropy(logits, targets, RECIPE.labelSmoothing)
    .add(tokenError.mul(tokenError).mean().mul(TOKEN_WEIGHT))
    .add(pageError.mul(pageError).mean().mul(PAGE_WEIGHT));
}

const calibration = rasters.slice(0, 8);
const start = await loadClassifier(await locateModel(PRUNED));
const options = { seed: SEED, precision: 'fp32', onProgress: bar.update } as const;
const job = await classifyJob(start, data, RECIPE, options, distillation);
job.substitute = int8Forms(teacher.network, await planInt8(teacher, calibration, {}));
await runTraining(job, { out: RUN, seed: SEED, onProgress: bar.update });
bar.stop();

// The last weights ship, not the best, so that the pages set aside have chosen nothing.
const trained = await loadClassifier(await locateModel(`${RUN}/last`));
const int8 = await planInt8(trained, calibration, {});
const weights = weightsOf(trained.network);
const inInt8 = ([name, { shape }]: [string, { shape: readonly number[] }]): boolean =>
  name.includes('.blocks.') && shape.length === 2 && int8[name] !== 'fp32';
const compact = new Set([...weights].filter(inInt8).map(([name]) => name));
const config = { ...trained.config, int8 };
await writeModelFolder(RESULT, { config, weights, compact });
