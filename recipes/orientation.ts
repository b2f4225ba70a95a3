// Trains the built-in `orientation` model: npx tsx recipes/orientation.ts <data folder>
// Pages are taken to be upright as stored, and turned at random.
import { join } from 'node:path';
import { progressBar } from '../src/cli/progress-bar.js';
import { varyTone } from '../src/datasets/scan-augmentation.js';
import { mapValues } from '../src/datasets/raster-edits.js';
import { setAside } from '../src/datasets/split.js';
import { toGrey } from '../src/documents/grey.js';
import { openDocument } from '../src/documents/open.js';
import type { Raster } from '../src/documents/page.js';
import { fromSharp, toSharp } from '../src/documents/raster.js';
import { walk } from '../src/documents/walk.js';
import { ClassTally } from '../src/metrics/classification.js';
import { findSnippets, OrientationNet, SNIPPET, snippetPixels } from '../src/models/orientation.js';
import { crossEntropy } from '../src/nn/losses.js';
import { mapAhead } from '../src/system/pipeline.js';
import { validationOf } from '../src/tasks/job.js';
import { READING_SIDE } from '../src/tasks/upright-page.js';
import { floats } from '../src/tensor/array.js';
import { Random } from '../src/tensor/random.js';
import { Session } from '../src/tensor/session.js';
import { input } from '../src/tensor/sources.js';
import { runTraining } from '../src/training/loop.js';
import { weightsOf } from '../src/weights/assign.js';
import { FORMAT_VERSION, writeModelFolder } from '../src/weights/model-folder.js';

const SEED = 0;
const SETS = ['rvl_cdip', 'ctdar2019_modern', 'unlv_tables', 'docbank', 'sroie'];
/** Many pages of these classes were scanned sideways. */
const OFTEN_SIDEWAYS = /file_folder|presentation|budget|advertisement/;
const SNIPPETS_PER_SAMPLE = 4;

const files: { path: string; label: string }[] = [];
for await (const { path } of walk(SETS.map((set) => join(process.argv[2], set)))) {
  // Grouped by folder, the part set aside from rvl_cdip is the one that the classifier is scored on.
  if (!OFTEN_SIDEWAYS.test(path)) files.push({ path, label: join(path, '..') });
}
const split = setAside(files, SEED);

async function readGrey(path: string): Promise<Raster> {
  const document = await openDocument(path);
  const raster = await (await document.page(1)).render({ longSide: READING_SIDE });
  await document.close();
  return toGrey(raster);
}

/** The snippets of each page, at each of the scales that `scalesOf` gives it. */
async function snippetSets(
  paths: { path: string }[],
  scalesOf: (path: string) => number[],
): Promise<Raster[][]> {
  const sets: Raster[][] = [];
  const pages = mapAhead(paths, 4, async ({ path }) => {
    const page = await readGrey(path);
    const scaled = scalesOf(path).map(async (scale) =>
      scale === 1 ? page : fromSharp(toSharp(page).resize(Math.round(page.width * scale))),
    );
    return (await Promise.all(scaled)).map((raster) => findSnippets(raster, 48));
  });
  for await (const page of pages)
    sets.push(...page.filter(({ length }) => length >= SNIPPETS_PER_SAMPLE));
  return sets;
}

const training = await snippetSets(split.training, (path) => {
  const random = new Random(SEED, path.slice(process.argv[2].length));
  return [1, random.uniform(0.75, 1.1), random.logUniform(1.1, 2.2)];
});
const validation = await snippetSets(split.validation, () => [1]);

const model = new OrientationNet().initialize(SEED);
const logits = model.forward(input('snippets', ['pages', 'count', SNIPPET, SNIPPET]));
const session = await Session.compile({ logits }, { live: [...model.parameters().values()] });
const config = { formatVersion: FORMAT_VERSION, task: 'orient' } as const;
const bar = progressBar();

const { log } = await runTraining(
  {
    model,
    config,
    provenance: [],
    recipe: {
      epochs: 30,
      batchSize: 32,
      microBatchSize: 16,
      learningRate: 4e-3,
      finalLearningRate: 1e-5,
      warmup: 0.05,
      clipNorm: 1,
    },
    trainables: [...model.parameters()].map(([name, parameter]) => ({
      name,
      parameter,
      rateScale: 1,
      weightDecay: parameter.rank > 1 ? 0.02 : 0,
    })),
    loss: crossEntropy(logits, input('targets', ['pages', 4])),
    samples: training.length,
    dataFingerprint: String(training.length),
    feeds(indices, random) {
      const targets = floats([indices.length, 4]);
      const pages = indices.map((index, row) => {
        const turns = random.integer(4);
        targets.data[4 * row + ((4 - turns) % 4)] = 1;
        const snippets = Array.from({ length: SNIPPETS_PER_SAMPLE }, () => {
          const snippet = varyTone(random.pick(training[index]), random);
          return random.chance(0.05) ? mapValues(snippet, (value) => 255 - value) : snippet;
        });
        return { snippets, turns };
      });
      return Promise.resolve({ snippets: snippetPixels(pages), targets });
    },
    async validate() {
      const tally = new ClassTally(['0', '90', '180', '270']);
      for (const [index, all] of validation.entries()) {
        const snippets = snippetPixels([{ snippets: all, turns: index % 4 }]);
        tally.add((await session.run({ snippets })).logits.data, (4 - (index % 4)) % 4);
      }
      return validationOf(tally.scores());
    },
  },
  { out: 'runs/orientation', seed: SEED, onProgress: bar.update },
);
bar.stop();
await writeModelFolder('builtin/orientation', { config, weights: weightsOf(model) });
console.log(log.at(-1)?.validation);
