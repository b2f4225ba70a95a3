// Which model does each part of an analysis: the user's, or the built-in one.
import type { Ocr } from '../documents/ocr/ocr.js';
import { UsageError } from '../system/errors.js';
import { lazy, type Lazy } from '../system/lazy.js';
import type { ClassPredictor } from '../tasks/classify/predictor.js';
import type { ObjectPredictor } from '../tasks/detect/predictor.js';
import type { EntityPredictor } from '../tasks/extract/predictor.js';
import type { ModelTask } from '../tasks/model-task.js';
import { openOcr } from '../tasks/ocr.js';
import type { ModelFiles } from '../weights/locate.js';
import type { AnalyzeOptions, Part } from './options.js';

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

/** What one call computes, and with what. */
export interface Plan {
  classifier?: ClassPredictor;
  detector?: ObjectPredictor;
  /** There whenever words are read, for the result or for the classifier alone. */
  ocr?: Ocr;
  givesWords: boolean;
  /** The pages on which entities are sought. */
  extraction: 'all' | 'forms' | 'none';
  extractor: Lazy<EntityPredictor>;
}

/** It loads no code and no weights for a part until that is needed. */
export class Models {
  private readonly given = lazy(() => modelsByTask(this.options));
  private readonly ocr = lazy(() => openOcr(this.options));
  private readonly classifier = lazy(async () => {
    const { ClassPredictor } = await import('../tasks/classify/predictor.js');
    return ClassPredictor.open(await this.filesFor('classify'), this.options);
  });
  private readonly detector = lazy(async () => {
    const { ObjectPredictor } = await import('../tasks/detect/predictor.js');
    return ObjectPredictor.open(await this.filesFor('detect'), this.options);
  });
  private readonly extractor = lazy(async () => {
    const { EntityPredictor } = await import('../tasks/extract/predictor.js');
    return EntityPredictor.open(await this.filesFor('extract'), this.options);
  });

  constructor(private readonly options: AnalyzeOptions) {}

  /** Loads what these parts need. An extractor for forms alone waits for the first form. */
  async plan(only?: readonly Part[]): Promise<Plan> {
    const wants = (part: Part): boolean => only?.includes(part) ?? true;
    const givesWords = wants('words') || wants('entities');
    // A missing language is known at once, and so is told before any model loads.
    if (givesWords) await this.ocr.get();
    let extraction: Plan['extraction'] = wants('entities') ? 'all' : 'none';
    if (!only && !(await this.given.get()).has('extract')) extraction = 'forms';
    const [classifier, detector] = await Promise.all([
      wants('class') ? this.classifier.get() : undefined,
      wants('regions') ? this.detector.get() : undefined,
      extraction === 'all' ? this.extractor.get() : undefined,
    ]);
    const ocr = givesWords || classifier?.reads ? await this.ocr.get() : undefined;
    return { classifier, detector, ocr, givesWords, extraction, extractor: this.extractor };
  }

  async close(): Promise<void> {
    const parts = [this.classifier, this.detector, this.extractor, this.ocr];
    await Promise.all(parts.map(async (part) => (await part.ifOpened())?.close()));
  }

  private async filesFor(task: ModelTask): Promise<ModelFiles> {
    const { builtInPath, locateModel } = await import('../weights/locate.js');
    return (await this.given.get()).get(task) ?? locateModel(builtInPath(BUILT_INS[task]));
  }
}
