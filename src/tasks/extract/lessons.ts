// What a window teaches: the inputs of the loss, and the arrays that are fed to them.
import type { EntityPage } from '../../datasets/entities/labels.js';
import type { EntityLogits } from '../../models/docformer/entity-head.js';
import { allowedCrossEntropy } from '../../nn/losses.js';
import { floats } from '../../tensor/array.js';
import { logSoftmax } from '../../tensor/ops/activation.js';
import { concat, pad, transpose } from '../../tensor/ops/layout.js';
import type { Feeds } from '../../tensor/session.js';
import { input } from '../../tensor/sources.js';
import type { Tensor } from '../../tensor/tensor.js';
import type { Window } from '../docformer/windows.js';
import type { ExtractorConfig } from './config.js';

type LessonConfig = Pick<ExtractorConfig, 'labels' | 'fields'>;

/** Links are the hardest to learn, and at full weight would pull the encoder from the entities. */
const LINK_WEIGHT = 0.5;

const RANKING_WEIGHT = 0.25;

/** The labels that have one value a document, which may be printed several times. */
function singleFields({ fields }: LessonConfig): string[] {
  return fields.filter(({ isRepeated }) => !isRepeated).map(({ label }) => label);
}

/**
 * Has each such field rank one of its value's places, whichever, over all other words and over
 * "nowhere". A price that happens to equal the total is thus not taught as one.
 */
function rankingLoss(tags: Tensor, config: LessonConfig): Tensor {
  const odds = singleFields(config).map((label) => {
    const begin = 1 + 2 * config.labels.indexOf(label);
    return tags.slice(1, begin, begin + 1).sub(tags.slice(1, 0, 1));
  });
  const choices = pad(transpose(concat(odds, 1)), 1, 0, 1);
  return allowedCrossEntropy(choices, input('valuePlaces', [odds.length, 'choices'])).mean();
}

export function lossesOf(
  { tags, previous, questions }: EntityLogits,
  config: LessonConfig,
): Record<string, Tensor> {
  const pointing = (logits: Tensor, name: string): Tensor =>
    logSoftmax(logits)
      .mul(input(name, ['words', 'choices']))
      .sum([1])
      .mean()
      .mul(-1);
  return {
    tags: allowedCrossEntropy(
      tags,
      input('allowedTags', ['words', tags.shape[1] as number]),
    ).mean(),
    ...(previous && { previous: pointing(previous, 'previousWords') }),
    ...(questions && { questions: pointing(questions, 'questionWords').mul(LINK_WEIGHT) }),
    ...(singleFields(config).length > 0 && {
      ranking: rankingLoss(tags, config).mul(RANKING_WEIGHT),
    }),
  };
}

/** A word outside every entity may still be one of `unknown`, the labels that this page lacks by no fault of its own. */
export function lessonFeeds(
  { entities, links }: EntityPage,
  { start, end }: Window,
  config: LessonConfig,
  unknown: readonly string[],
): Feeds {
  const [{ labels }, singles] = [config, singleFields(config)];
  const count = end - start;
  const tagCount = 1 + 2 * labels.length;
  const outside = [
    1,
    ...labels.flatMap((label) => Array<number>(2).fill(Number(unknown.includes(label)))),
  ];
  const allowedTags = floats([count, tagCount], Array<number[]>(count).fill(outside).flat());
  const [previousWords, questionWords] = [floats([count, count + 1]), floats([count, count + 1])];
  const point = ({ data }: typeof previousWords, word: number, targets: number[]): void => {
    const row = data
      .subarray((word - start) * (count + 1), (word - start + 1) * (count + 1))
      .fill(0);
    if (targets.length === 0) row[count] = 1;
    for (const target of targets) row[target - start] += 1 / targets.length;
  };
  for (let word = start; word < end; word++) {
    point(previousWords, word, []);
    point(questionWords, word, []);
  }

  const shown = entities.map(({ words }) =>
    words.filter((word) => word >= start && word < end).sort((a, b) => a - b),
  );
  const starts = singles.map((field) =>
    entities
      .filter(({ label }) => label === field)
      .map(({ words }) => Math.min(...words) - start)
      .filter((at) => at >= 0 && at < count),
  );
  const valuePlaces = floats([singles.length, count + 1]);
  starts.forEach((places, field) => {
    const row = valuePlaces.data.subarray(field * (count + 1), (field + 1) * (count + 1));
    row.fill(Number(unknown.includes(singles[field])));
    for (const at of places.length > 0 ? places : [count]) row[at] = 1;
  });

  entities.forEach(({ label, words }, index) => {
    const isOneOfMany = starts[singles.indexOf(label)]?.length > 1;
    const first = Math.min(...words);
    const questions = links.flatMap(([question, answer]) =>
      answer === index ? shown[question].slice(-1) : [],
    );
    shown[index].forEach((word, at) => {
      const row = allowedTags.data
        .subarray((word - start) * tagCount, (word - start + 1) * tagCount)
        .fill(0);
      row[2 * labels.indexOf(label) + (word === first ? 1 : 2)] = 1;
      row[0] = Number(isOneOfMany && words.length === 1);
      point(previousWords, word, shown[index].slice(Math.max(at - 1, 0), at));
      point(questionWords, word, questions);
    });
  });
  return { allowedTags, previousWords, questionWords, valuePlaces };
}
