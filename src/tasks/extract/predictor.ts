import { ownTurn } from '../../system/own-turn.js';
import type { SessionPool } from '../../tensor/session-pool.js';
import { openGraph } from '../../weights/graph-cache.js';
import type { ModelFiles } from '../../weights/locate.js';
import { checkSpelling } from '../docformer/spelling.js';
import type { TextPage } from '../docformer/text-page.js';
import { PageEncoder } from '../docformer/windows.js';
import { graphBuilder } from '../graph-building.js';
import type { CommonOptions } from '../options.js';
import type { ExtractorConfig } from './config.js';
import { extractionOf, type Extraction } from './extraction.js';
import { readWords } from './readings.js';

/** An extractor that is ready to run. */
export class EntityPredictor {
  private readonly encoder: PageEncoder;

  private constructor(
    private readonly session: SessionPool,
    readonly config: ExtractorConfig,
  ) {
    this.encoder = new PageEncoder(config);
  }

  static async open(
    files: ModelFiles,
    { precision = 'int8', threads }: CommonOptions,
  ): Promise<EntityPredictor> {
    const build = graphBuilder<ExtractorConfig>('extract', files, { precision, threads });
    const { session, config } = await openGraph<string, ExtractorConfig>(files, build, {
      precision,
      threads,
    });
    return new EntityPredictor(session, config);
  }

  /** Whether `predict` needs a page's picture. */
  get sees(): boolean {
    return this.config.architecture.vision !== null;
  }

  /** Throws a `SpellingError` for a page in a script that the model cannot read. */
  async predict(page: TextPage, signal?: AbortSignal): Promise<Extraction> {
    await ownTurn();
    checkSpelling(page.words, this.encoder.tokenizer);
    const readings = await readWords(this.encoder.encode(page), (feeds) =>
      this.session.run(feeds, signal),
    );
    return extractionOf(readings, page.words, this.config);
  }

  async close(): Promise<void> {
    await this.session.close();
  }
}
