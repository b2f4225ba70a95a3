import type { ModelTask } from '../tasks/model-task.js';
import { Folder } from './corrections/folder.js';
import { CorrectionStore } from './corrections/store.js';
import type { ServeSettings } from './options.js';
import { baseModelsOf, type BaseModel } from './runs/base-models.js';
import { Runs } from './runs/runs.js';
import { Workers } from './workers/workers.js';

/** What the routes work with. */
export interface Services {
  settings: ServeSettings;
  bases: Record<ModelTask, BaseModel>;
  workers: Workers;
  store: CorrectionStore;
  runs: Runs;
}

/** Resolves when the models are loaded. */
export async function openServices(settings: ServeSettings): Promise<Services> {
  const { threads, precision, device, languages, password, onNotice } = settings;
  const options = { threads, precision, device, languages };
  const folder = await Folder.open(settings.corrections);
  const bases = await baseModelsOf(settings.models, settings.onProgress);
  const store = new CorrectionStore(folder, bases.detect.labels);
  await store.refresh();
  const workers = new Workers({ ...options, password }, onNotice);
  const runs = new Runs({ folder, store, workers, bases, options, onNotice });
  await runs.open();
  return { settings, bases, workers, store, runs };
}
