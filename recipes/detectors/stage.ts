// One stage of a built-in detector's training, as `pagewise train detect` runs it, but with a chosen
// share for each set.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { bar } from '../../src/cli/terminal.js';
import { listObjects } from '../../src/datasets/objects/listing.js';
import { splitSets } from '../../src/datasets/split.js';
import type { PageKind } from '../../src/datasets/synth/page.js';
import { writeSyntheticPages } from '../../src/datasets/synth/write.js';
import { drawPage } from '../../src/tasks/detect/inputs.js';
import { detectJob } from '../../src/tasks/detect/job.js';
import { detectRecipe, type DetectRecipe } from '../../src/tasks/detect/recipes.js';
import { startingDetector } from '../../src/tasks/detect/start.js';
import { quarryOf } from '../../src/tasks/detect/traits.js';
import { jobSettingsSchema } from '../../src/tasks/job.js';
import { PageStore } from '../../src/tasks/labelled-pages.js';
import { runTraining } from '../../src/training/loop.js';
import { readSafetensors } from '../../src/weights/safetensors.js';

const KEPT_BYTES = 5e9;
/** A second thread gains little on so small a network: run two recipes side by side. */
const THREADS = 1;
/** The seed of the validation part, which no stage trains on. */
export const SPLIT_SEED = 0;

export interface Stage {
  from: string;
  out: string;
  labels: string[];
  /** How many times an epoch shows each page of a set. */
  repeats: Record<string, number>;
  /** The sets whose validation parts are scored. */
  judged: string[];
  recipe: Partial<DetectRecipe>;
  steps: number;
  seed: number;
}

/** A folder of synthetic pages, made unless it is there. */
export async function synthetic(
  out: string,
  pages: number,
  seed: number,
  kinds?: PageKind[],
): Promise<string> {
  if (!existsSync(join(out, 'annotations.json'))) {
    await writeSyntheticPages(out, { pages, seed, kinds, onProgress: bar.update });
  }
  return out;
}

async function isFinished(out: string): Promise<boolean> {
  const path = join(out, 'checkpoint.safetensors');
  return (
    existsSync(path) && (await readSafetensors(path)).metadata.state.includes('"finished":true')
  );
}

/** Goes on from the checkpoint in `out`, if there is one. Returns the folder of the last weights. */
export async function runStage(stage: Stage): Promise<string> {
  const { from, out, labels, repeats, judged, steps, seed } = stage;
  if (await isFinished(out)) return join(out, 'last');
  const listing = await listObjects(Object.keys(repeats));
  const usable = listing.pages.filter(({ split }) => split !== 'test');
  const start = await startingDetector(jobSettingsSchema.parse({ from, seed }), labels, usable);
  const options = { threads: THREADS, onProgress: bar.update };
  const store = new PageStore(
    (page) => drawPage(page, start.config.preprocessing),
    options,
    KEPT_BYTES,
  );
  const pages = (await store.check(usable)).pages.map(({ sample }) => sample);
  const split = splitSets(
    pages.filter(({ set }) => judged.includes(set)),
    SPLIT_SEED,
  );
  const training = [...split.training, ...pages.filter(({ set }) => !judged.includes(set))];
  const epoch = training.flatMap((page) => Array<typeof page>(repeats[page.set]).fill(page));
  const recipe = {
    ...detectRecipe('cpu', start, quarryOf(training), epoch.length),
    ...stage.recipe,
  };
  recipe.epochs = steps / Math.ceil(epoch.length / recipe.batchSize);
  const data = { training, validation: split.validation, epoch, store };
  const job = await detectJob(start, data, recipe, { ...options, seed, precision: 'fp32' });
  await runTraining(job, { ...options, out, seed });
  await job.close?.();
  bar.stop();
  return join(out, 'last');
}
