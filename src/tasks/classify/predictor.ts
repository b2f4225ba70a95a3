import { onRaster } from '../../documents/large-raster.js';
import { indexOfLargest, softmaxOf } from '../../metrics/classification.js';
import { InputError } from '../../system/errors.js';
import type { SessionPool } from '../../tensor/session-pool.js';
import type { Feeds } from '../../tensor/session.js';
import { openGraph } from '../../weights/graph-cache.js';
import type { ModelFiles } from '../../weights/locate.js';
import type { PageWords } from '../docformer/text-page.js';
import { graphBuilder } from '../graph-building.js';
import type { CommonOptions } from '../options.js';
import type { UprightPage } from '../upright-page.js';
import { pageFeeds, renderingSide } from './inputs.js';
import type { ClassifierConfig } from './model.js';
import type { TextClassifierConfig } from './text-model.js';

export interface PageClass {
  label: string;
  /** The probability that the model gives it, from 0 to 1. */
  score: number;
}

type Config = ClassifierConfig | TextClassifierConfig;
type Feeder = (page: UprightPage, words?: Promise<PageWords>) => Promise<Feeds>;

function pixelFeeder({ preprocessing }: ClassifierConfig, isExact: boolean): Feeder {
  return async (page) => {
    const raster = await page.render(renderingSide(preprocessing), isExact);
    return onRaster('tasks/classify/inputs.js', pageFeeds, raster, preprocessing);
  };
}

async function wordFeeder(config: TextClassifierConfig): Promise<Feeder> {
  const [{ PageEncoder }, { textPageOf }, { checkSpelling }] = await Promise.all([
    import('../docformer/windows.js'),
    import('../docformer/text-page.js'),
    import('../docformer/spelling.js'),
  ]);
  const encoder = new PageEncoder(config);
  return async (upright, words) => {
    const page = textPageOf(
      await (words as Promise<PageWords>),
      upright.page,
      await upright.turns(),
    );
    checkSpelling(page.words, encoder.tokenizer);
    return encoder.firstWindow({
      ...page,
      raster: config.architecture.vision ? await upright.render() : undefined,
    });
  };
}

/** A classifier that is ready to run. */
export class ClassPredictor {
  private constructor(
    private readonly session: SessionPool<'logits'>,
    readonly config: Config,
    private readonly feedsOf: Feeder,
  ) {}

  static async open(
    files: ModelFiles,
    { precision = 'int8', threads }: CommonOptions,
  ): Promise<ClassPredictor> {
    const build = graphBuilder<Config>('classify', files, { precision, threads });
    const { session, config } = await openGraph<'logits', Config>(files, build, {
      precision,
      threads,
    });
    const feeder =
      'vocabulary' in config ? await wordFeeder(config) : pixelFeeder(config, precision === 'fp32');
    return new ClassPredictor(session, config, feeder);
  }

  /** Whether it must be given a page's words. */
  get reads(): boolean {
    return 'vocabulary' in this.config;
  }

  /** One page a run: int8 scales its input by the whole run's range, so others would sway it. */
  async logits(
    page: UprightPage,
    words?: Promise<PageWords>,
    signal?: AbortSignal,
  ): Promise<Float32Array> {
    const { data } = (await this.session.run(await this.feedsOf(page, words), signal)).logits;
    if (data.every(Number.isFinite)) return data;
    throw new InputError('the model gives no finite score: its weights are damaged');
  }

  async predict(
    page: UprightPage,
    words?: Promise<PageWords>,
    signal?: AbortSignal,
  ): Promise<PageClass> {
    const probabilities = softmaxOf(await this.logits(page, words, signal));
    const best = indexOfLargest(probabilities);
    return { label: this.config.labels[best], score: probabilities[best] };
  }

  async close(): Promise<void> {
    await this.session.close();
  }
}
