// Which model does each part of an analysis: the user's, or the built-in one.
import { UsageError } from '../system/errors.js';
import type { ClassPredictor } from '../tasks/classify/predictor.js';
import type { ObjectPredictor } from '../tasks/detect/predictor.js';
import type { ModelTask } from '../tasks/model-task.js';
import type { ModelFiles } from '../weights/locate.js';
import { PARTS, type AnalyzeOptions } from './options.js';

const BUILT_INS: Record<ModelTask, string> = { classify: 'classifier', detect: 'layout' };

export interface Models {
  classifier?: ClassPredictor;
  detector?: ObjectPredictor;
}

async function modelFinder({
  models = [],
  onProgress,
}: AnalyzeOptions): Promise<(task: ModelTask) => Promise<ModelFiles>> {
  const [{ builtInPath, locateModel }, { taskOf }] = await Promise.all([
    import('../weights/locate.js'),
    import('../tasks/model-task.js'),
  ]);
  const given = new Map<ModelTask, ModelFiles>();
  for (const name of models) {
    const files = await locateModel(name, onProgress);
    const task = await taskOf(files);
    const rival = given.get(task);
    if (rival) throw new UsageError(`give one model for each task, not ${rival.name} and ${name}`);
    given.set(task, files);
  }
  return async (task) => given.get(task) ?? locateModel(builtInPath(BUILT_INS[task]));
}

/** Loads the models of the parts that were asked for, side by side, and no code for the others. */
export async function openModels(options: AnalyzeOptions): Promise<Models> {
  const { only = PARTS } = options;
  if (only.every((part) => part === 'words')) return {};
  const find = await modelFinder(options);
  const openings = [
    only.includes('class')
      ? import('../tasks/classify/predictor.js').then(async ({ ClassPredictor }) =>
          ClassPredictor.open(await find('classify'), options),
        )
      : Promise.resolve(undefined),
    only.includes('regions')
      ? import('../tasks/detect/predictor.js').then(async ({ ObjectPredictor }) =>
          ObjectPredictor.open(await find('detect'), options),
        )
      : Promise.resolve(undefined),
  ] as const;
  try {
    const [classifier, detector] = await Promise.all(openings);
    return { classifier, detector };
  } catch (error) {
    await Promise.allSettled(openings.map(async (opening) => (await opening)?.close()));
    throw error;
  }
}
