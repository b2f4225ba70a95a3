// Which model does each part of an analysis: the user's, or the built-in one.
import { UsageError } from '../system/errors.js';
import type { ClassPredictor } from '../tasks/classify/predictor.js';
import type { ObjectPredictor } from '../tasks/detect/predictor.js';
import type { EntityPredictor } from '../tasks/extract/predictor.js';
import type { ModelTask } from '../tasks/model-task.js';
import type { ModelFiles } from '../weights/locate.js';
import { PARTS, type AnalyzeOptions } from './options.js';

const BUILT_INS: Record<ModelTask, string> = {
  classify: 'classifier',
  detect: 'layout',
  extract: 'forms',
};

async function modelsByTask({
  models = [],
  onProgress,
}: AnalyzeOptions): Promise<Map<ModelTask, ModelFiles>> {
  const given = new Map<ModelTask, ModelFiles>();
  for (const name of models) {
    const files = await (await import('../weights/locate.js')).locateModel(name, onProgress);
    const task = await (await import('../tasks/model-task.js')).taskOf(files);
    const rival = given.get(task);
    if (rival) throw new UsageError(`give one model for each task, not ${rival.name} and ${name}`);
    given.set(task, files);
  }
  return given;
}

/** It loads no code and no weights for a part that is not needed. */
export class Models {
  classifier?: ClassPredictor;
  detector?: ObjectPredictor;
  /** The pages on which entities are sought. */
  readonly extraction: 'all' | 'forms' | 'none';
  private extracting?: Promise<EntityPredictor>;

  private constructor(
    private readonly options: AnalyzeOptions,
    private readonly given: ReadonlyMap<ModelTask, ModelFiles>,
  ) {
    const { only } = options;
    if (only) this.extraction = only.includes('entities') ? 'all' : 'none';
    else this.extraction = given.has('extract') ? 'all' : 'forms';
  }

  static async open(options: AnalyzeOptions): Promise<Models> {
    const { only = PARTS } = options;
    const needsNone = only.every((part) => part === 'words');
    const models = new Models(options, await modelsByTask(needsNone ? {} : options));
    const openings = [
      ...(only.includes('class') ? [models.openClassifier()] : []),
      ...(only.includes('regions') ? [models.openDetector()] : []),
      ...(models.extraction === 'all' ? [models.extractor()] : []),
    ];
    const failure = (await Promise.allSettled(openings)).find(
      ({ status }) => status === 'rejected',
    );
    if (failure) await models.close();
    await Promise.all(openings);
    return models;
  }

  /** Loaded when the first page needs it. */
  extractor(): Promise<EntityPredictor> {
    return (this.extracting ??= import('../tasks/extract/predictor.js').then(
      async ({ EntityPredictor }) =>
        EntityPredictor.open(await this.filesFor('extract'), this.options),
    ));
  }

  async close(): Promise<void> {
    const extractor = await this.extracting?.catch(() => undefined);
    await Promise.all([this.classifier?.close(), this.detector?.close(), extractor?.close()]);
  }

  private async openClassifier(): Promise<void> {
    const { ClassPredictor } = await import('../tasks/classify/predictor.js');
    this.classifier = await ClassPredictor.open(await this.filesFor('classify'), this.options);
  }

  private async openDetector(): Promise<void> {
    const { ObjectPredictor } = await import('../tasks/detect/predictor.js');
    this.detector = await ObjectPredictor.open(await this.filesFor('detect'), this.options);
  }

  private async filesFor(task: ModelTask): Promise<ModelFiles> {
    const { builtInPath, locateModel } = await import('../weights/locate.js');
    return this.given.get(task) ?? locateModel(builtInPath(BUILT_INS[task]));
  }
}
