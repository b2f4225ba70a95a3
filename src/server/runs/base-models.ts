import { z } from 'zod';
import { UsageError } from '../../system/errors.js';
import type { ProgressListener } from '../../system/progress.js';
import { taskOf, type ModelTask } from '../../tasks/model-task.js';
import { builtInPath, locateModel } from '../../weights/locate.js';

/** What a task uses while no run is in use. */
export interface BaseModel {
  /** As `--model` named it. Without one, it is the built-in. */
  given?: string;
  labels: string[];
}

const labelsSchema = z.object({ labels: z.array(z.string()) }).catch({ labels: [] });

export async function baseModelsOf(
  given: readonly string[] = [],
  onProgress?: ProgressListener,
): Promise<Record<ModelTask, BaseModel>> {
  const models: Partial<Record<ModelTask, BaseModel>> = {};
  for (const name of [...['classifier', 'layout', 'forms'].map(builtInPath), ...given]) {
    const files = await locateModel(name, onProgress);
    const task = await taskOf(files);
    const rival = models[task]?.given;
    if (rival) throw new UsageError(`give one model for each task, not ${rival} and ${name}`);
    const { labels } = labelsSchema.parse(files.config);
    models[task] = { given: given.includes(name) ? name : undefined, labels };
  }
  return models as Record<ModelTask, BaseModel>;
}
