import { describeStranger, labelFinder } from '../../datasets/classes/labels.js';
import { listClasses } from '../../datasets/classes/listing.js';
import { groupBy, partToScore, type SplitName } from '../../datasets/split.js';
import { ClassTally, type ClassScores } from '../../metrics/classification.js';
import type { ModelFiles } from '../../weights/locate.js';
import { nothingToScore, visitPages } from '../labelled-pages.js';
import type { CommonOptions } from '../options.js';
import { withWordCache } from '../word-cache.js';
import { withoutRepeats } from './pages.js';
import { ClassPredictor } from './predictor.js';

export interface ClassEvaluation extends ClassScores {
  /** The part that was scored, if the data is split. */
  split?: SplitName;
  /** One line for each sample that was left out, with its name and the cause. */
  problems: string[];
}

/** Scores the test part of `data`; or else its validation part; or else all of it. */
export async function evaluateClassifier(
  model: ModelFiles,
  data: readonly string[],
  options: CommonOptions,
): Promise<ClassEvaluation> {
  const listing = await listClasses(data);
  const { split, samples: listed } = partToScore(listing.files);
  const predictor = await ClassPredictor.open(model, options);
  try {
    const { labels } = predictor.config;
    const classOf = labelFinder(labels);
    const files = listed.filter(({ label }) => classOf(label) !== undefined);
    const strangers = groupBy(
      listed.filter(({ label }) => classOf(label) === undefined),
      ({ label }) => label,
    );
    const unknown = [...strangers].map(
      ([label, [{ path }, ...more]]) =>
        `${path}${more.length > 0 ? ` and ${more.length} more` : ''}: ${describeStranger(label, labels)}`,
    );
    const { pages, problems: unread } = withoutRepeats(
      await withWordCache(options, (cache) =>
        visitPages(
          files,
          'Scoring',
          (page, { path }) =>
            predictor.logits(page, predictor.reads ? cache.wordsOf(page, path) : undefined),
          options,
        ),
      ),
    );
    const problems = [...listing.problems, ...unknown, ...unread];
    if (pages.length === 0) throw nothingToScore(data, problems);
    const tally = new ClassTally(labels);
    for (const { sample, value } of pages) tally.add(value, classOf(sample.label) as number);
    return { ...tally.scores(), split, problems };
  } finally {
    await predictor.close();
  }
}
