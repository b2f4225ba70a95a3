// Trains the built-in `classifier`: npx tsx recipes/classifier/train.ts <folder of RVL-CDIP classes>
// A ViT-B is pruned to half its size, and then fine-tuned. Run it again to resume.
import { existsSync } from 'node:fs';
import { progressBar } from '../../src/cli/progress-bar.js';
import { listClasses } from '../../src/datasets/classes/listing.js';
import { RVL_CDIP_LABELS } from '../../src/datasets/rvl-cdip.js';
import { setAside } from '../../src/datasets/split.js';
import type { DitArchitecture } from '../../src/models/dit/architecture.js';
import { DitClassifier } from '../../src/models/dit/classifier.js';
import { fitPage, toPixels, wholePage } from '../../src/models/preprocessing.js';
import { chunks } from '../../src/system/pipeline.js';
import { pixelsInput } from '../../src/tasks/classify/inputs.js';
import { classifyJob } from '../../src/tasks/classify/job.js';
import {
  classifierOf,
  loadClassifier,
  planInt8,
  type Classifier,
} from '../../src/tasks/classify/model.js';
import { usablePages } from '../../src/tasks/classify/pages.js';
import { PageStore } from '../../src/tasks/labelled-pages.js';
import type { ClassifyRecipe } from '../../src/tasks/classify/recipes.js';
import { READING_SIDE } from '../../src/tasks/upright-page.js';
import { Random } from '../../src/tensor/random.js';
import { evaluate } from '../../src/tensor/session.js';
import { runTraining } from '../../src/training/loop.js';
import { shareWeights, weightsOf } from '../../src/weights/assign.js';
import { locateModel } from '../../src/weights/locate.js';
import { writeModelFolder } from '../../src/weights/model-folder.js';
import { prune } from './prune.js';

const SEED = 0;
const SOURCE = 'google/siglip-base-patch16-224';
const [PRUNED, RUN, RESULT] = ['runs/classifier-pruned', 'runs/classifier', 'builtin/classifier'];
const PRUNING_PAGES = 160;
const PREPROCESSING = wholePage(224, 1);
const RECIPE: ClassifyRecipe = {
  epochs: 10,
  batchSize: 16,
  microBatchSize: 4,
  learningRate: 7e-5,
  finalLearningRate: 1e-6,
  warmup: 0.05,
  clipNorm: 1,
  layerDecay: 0.82,
  weightDecay: 0.05,
  frozenBlocks: 3,
  dropPath: 0.1,
  labelSmoothing: 0.1,
  augmentation: 'scan',
  probe: true,
};

/** A model with another shape, which has those of the given one's weights that fit it. */
function reshaped({ network, config }: Classifier, changes: Partial<DitArchitecture>): Classifier {
  const result = new DitClassifier({ ...config.architecture, ...changes }, 0);
  shareWeights(result, network);
  return classifierOf(result, [], PREPROCESSING);
}

const bar = progressBar();
const colour = await loadClassifier(await locateModel(SOURCE, bar.update));
const large = reshaped(colour, { channels: 1 });
const { grey } = await evaluate({ grey: colour.network.backbone.patchEmbedding.weight.sum([1]) });
large.network.backbone.patchEmbedding.weight.assign(grey.data);

const store = new PageStore((page) => page.render(READING_SIDE), { onProgress: bar.update }, 2e9);
const { pages, problems } = await usablePages(await listClasses([process.argv[2]]), store);
if (problems.length > 0) throw new Error(problems.join('\n'));
const data = { ...setAside(pages, SEED), labels: [...RVL_CDIP_LABELS], store };
const drawn = new Random(SEED, 'prune').shuffled(data.training).slice(0, PRUNING_PAGES);
const rasters = await Promise.all(drawn.map((page) => store.read(page)));

if (!existsSync(PRUNED)) {
  const { network, config } = reshaped(large, { depth: 10, heads: 9, mlpWidth: 1536 });
  const batches = chunks(rasters, 16).map((batch) => ({
    pixels: toPixels(
      batch.map((page) => fitPage(page, PREPROCESSING)),
      PREPROCESSING,
    ),
  }));
  await prune(large.network.backbone, network.backbone, pixelsInput(PREPROCESSING), batches);
  await writeModelFolder(PRUNED, { config, weights: weightsOf(network) });
}

const start = await loadClassifier(await locateModel(PRUNED));
const options = { seed: SEED, precision: 'int8', onProgress: bar.update } as const;
const job = await classifyJob(start, data, RECIPE, options);
await runTraining(job, { out: RUN, seed: SEED, onProgress: bar.update });
bar.stop();

// The last weights ship, not the best, so that the pages set aside do not choose them.
const trained = await loadClassifier(await locateModel(`${RUN}/last`));
const int8 = await planInt8(trained, rasters.slice(0, 8), {});
const weights = weightsOf(trained.network);
const compact = new Set(
  [...weights].flatMap(([name, { shape }]) =>
    name.includes('.blocks.') && shape.length === 2 ? [name] : [],
  ),
);
const config = { ...trained.config, int8 };
await writeModelFolder(RESULT, { config, weights, compact });
