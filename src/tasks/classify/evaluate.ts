import { labelFinder } from '../../datasets/classes/labels.js';
import { listClasses } from '../../datasets/classes/listing.js';
import { groupBy, type SplitName } from '../../datasets/split.js';
import { ClassTally, type ClassScores } from '../../metrics/classification.js';
import { InputError } from '../../system/errors.js';
import type { ModelFiles } from '../../weights/locate.js';
import type { CommonOptions } from '../options.js';
import { visitPages } from './pages.js';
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
  const split = (['test', 'validation'] as const).find((name) =>
    listing.files.some((file) => file.split === name),
  );
  const listed = listing.files.filter((file) => !split || file.split === split);
  const predictor = await ClassPredictor.open(model, options);
  try {
    const { labels } = predictor.config;
    const classOf = labelFinder(labels);
    const files = listed.filter(({ label }) => classOf(label) !== undefined);
    const strangers = groupBy(
      listed.filter(({ label }) => classOf(label) === undefined),
      ({ label }) => label,
    );
    const known = labels.slice(0, 20).join(', ') + (labels.length > 20 ? ', ...' : '');
    const unknown = [...strangers].map(
      ([label, [{ path }, ...more]]) =>
        `${path}${more.length > 0 ? ` and ${more.length} more` : ''}: the model has no class "${label}", only ${known}`,
    );
    const { pages, problems } = await visitPages(
      { files, problems: [...listing.problems, ...unknown] },
      'Scoring',
      (page) => predictor.logits(page),
      options,
    );
    if (pages.length === 0) {
      throw new InputError(
        `${data.join(', ')}: no page can be scored${problems.length > 0 ? `: ${problems[0]}` : ''}`,
      );
    }
    const tally = new ClassTally(labels);
    for (const { sample, value } of pages) tally.add(value, classOf(sample.label) as number);
    return { ...tally.scores(), split, problems };
  } finally {
    await predictor.close();
  }
}
