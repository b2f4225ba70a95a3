import { listObjects } from '../../datasets/objects/listing.js';
import { partToScore, type SplitName } from '../../datasets/split.js';
import { scoreDetections, type DetectionScores } from '../../metrics/detection.js';
import type { ModelFiles } from '../../weights/locate.js';
import { nothingToScore, visitPages } from '../labelled-pages.js';
import type { CommonOptions } from '../options.js';
import { ObjectPredictor } from './predictor.js';
import { inLabels } from './relabelling.js';

export interface DetectionEvaluation extends DetectionScores {
  /** The part that was scored, if the data is split. */
  split?: SplitName;
  /** One line for each sample that was left out, with its name and the cause. */
  problems: string[];
}

export async function evaluateDetector(
  model: ModelFiles,
  data: readonly string[],
  options: CommonOptions,
): Promise<DetectionEvaluation> {
  const listing = await listObjects(data, options);
  const { split, samples } = partToScore(listing.pages);
  const predictor = await ObjectPredictor.open(model, options);
  try {
    const { labels } = predictor.config;
    const listed = inLabels(samples, labels);
    const visited = await visitPages(
      listed.pages,
      'Scoring',
      (page) => predictor.predict(page),
      options,
    );
    const problems = [...listing.problems, ...listed.problems, ...visited.problems];
    if (visited.pages.length === 0) throw nothingToScore(data, problems);
    const judged = visited.pages.map(({ sample: { objects, known }, value }) => ({
      truths: objects,
      known,
      found: value,
    }));
    return { ...scoreDetections(judged, labels), split, problems };
  } finally {
    await predictor.close();
  }
}
