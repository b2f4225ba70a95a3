import { onRaster } from '../../documents/large-raster.js';
import { oppositeTurns } from '../../geometry/box.js';
import type { SessionPool } from '../../tensor/session-pool.js';
import { openGraph } from '../../weights/graph-cache.js';
import type { ModelFiles } from '../../weights/locate.js';
import { graphBuilder } from '../graph-building.js';
import type { CommonOptions } from '../options.js';
import type { UprightPage } from '../upright-page.js';
import type { DetectorConfig } from './config.js';
import { findingsOf, reframe, type DetectorOutputs, type Finding } from './findings.js';
import { drawPage, pageFeeds, resizePage } from './inputs.js';

/** A detector that is ready to run. */
export class ObjectPredictor {
  private constructor(
    private readonly session: SessionPool<keyof DetectorOutputs>,
    readonly config: DetectorConfig,
    private readonly isExact: boolean,
  ) {}

  static async open(
    files: ModelFiles,
    { precision = 'int8', threads }: CommonOptions,
  ): Promise<ObjectPredictor> {
    const build = graphBuilder<DetectorConfig>('detect', files, { precision, threads });
    const { session, config } = await openGraph<keyof DetectorOutputs, DetectorConfig>(
      files,
      build,
      { precision, threads },
      ({ architecture }) => architecture.trunk.kind === 'adapters',
    );
    return new ObjectPredictor(session, config, precision === 'fp32');
  }

  /** In the page's shown frame, the best first. */
  async predict(upright: UprightPage, leastScore = 0, signal?: AbortSignal): Promise<Finding[]> {
    const { preprocessing, labels } = this.config;
    const drawn = await drawPage(upright, preprocessing, this.isExact);
    const seen = await onRaster('tasks/detect/inputs.js', resizePage, drawn, preprocessing);
    const found = findingsOf(
      await this.session.run(pageFeeds(seen, preprocessing), signal),
      labels,
      leastScore,
    );
    return reframe(found, seen, oppositeTurns(await upright.turns()), upright.page);
  }

  async close(): Promise<void> {
    await this.session.close();
  }
}
