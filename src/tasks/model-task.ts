import { InputError } from '../system/errors.js';
import type { ModelFiles } from '../weights/locate.js';
import { readWeightNames } from '../weights/model-folder.js';

export const MODEL_TASKS = ['classify', 'detect', 'extract'] as const;
export type ModelTask = (typeof MODEL_TASKS)[number];

export const PRETRAINING_TASKS = ['tokenizer', 'pretrain-dit', 'pretrain-docformer'] as const;
export type PretrainingTask = (typeof PRETRAINING_TASKS)[number];

export function isPretrained({ task }: ModelFiles): boolean {
  return PRETRAINING_TASKS.some((name) => name === task);
}

/** What a model is for. Another project's bare weight file is known by the names of its tensors. */
export async function taskOf({ name, task, config, weightsPath }: ModelFiles): Promise<ModelTask> {
  if (task === undefined) {
    const names = config ? [] : await readWeightNames(weightsPath);
    return names.some((tensor) => tensor.includes('roi_heads.')) ? 'detect' : 'classify';
  }
  const known = MODEL_TASKS.find((candidate) => candidate === task);
  if (known) return known;
  const advice = task.startsWith('pretrain-') ? ': train one --from it' : '';
  throw new InputError(
    `${name}: it is a model for "${task}", not a classifier, a detector or an extractor${advice}`,
  );
}
