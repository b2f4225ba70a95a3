import { indexOfLargest, softmaxOf } from '../../metrics/classification.js';
import { InputError } from '../../system/errors.js';
import type { SessionPool } from '../../tensor/session-pool.js';
import { openGraph, type Graph } from '../../weights/graph-cache.js';
import type { ModelFiles } from '../../weights/locate.js';
import type { CommonOptions } from '../options.js';
import type { UprightPage } from '../upright-page.js';
import { pageFeeds, renderingSide } from './inputs.js';
import type { ClassifierConfig } from './model.js';

export interface PageClass {
  label: string;
  /** The probability that the model gives it, from 0 to 1. */
  score: number;
}

/** A classifier that is ready to run. */
export class ClassPredictor {
  private constructor(
    private readonly session: SessionPool<'logits'>,
    readonly config: ClassifierConfig,
    private readonly isExact: boolean,
  ) {}

  static async open(
    files: ModelFiles,
    { precision = 'int8', threads }: CommonOptions,
  ): Promise<ClassPredictor> {
    // A cached graph needs none of the model's code.
    const build = async (): Promise<Graph<ClassifierConfig>> =>
      (await import('./graph.js')).classifierGraph(files, { precision, threads });
    const { session, config } = await openGraph<'logits', ClassifierConfig>(files, build, {
      precision,
      threads,
    });
    return new ClassPredictor(session, config, precision === 'fp32');
  }

  /** One page a run: int8 scales its input by the whole run's range, so others would sway it. */
  async logits(page: UprightPage): Promise<Float32Array> {
    const { preprocessing } = this.config;
    const raster = await page.render(renderingSide(preprocessing), this.isExact);
    const { data } = (await this.session.run(pageFeeds(raster, preprocessing))).logits;
    if (data.every(Number.isFinite)) return data;
    throw new InputError('the model gives no finite score: its weights are damaged');
  }

  async predict(page: UprightPage): Promise<PageClass> {
    const probabilities = softmaxOf(await this.logits(page));
    const best = indexOfLargest(probabilities);
    return { label: this.config.labels[best], score: Number(probabilities[best].toFixed(6)) };
  }

  async close(): Promise<void> {
    await this.session.close();
  }
}
