// What a window teaches: the inputs of the loss, and the arrays that are fed to them.
import type { EntityPage } from '../../datasets/entities/labels.js';
import type { EntityLogits } from '../../models/docformer/entity-head.js';
import { allowedCrossEntropy } from '../../nn/losses.js';
import { floats } from '../../tensor/array.js';
import { logSoftmax } from '../../tensor/ops/activation.js';
import type { Feeds } from '../../tensor/session.js';
import { input } from '../../tensor/sources.js';
import type { Tensor } from '../../tensor/tensor.js';
import type { Window } from '../docformer/windows.js';

/** Links are the hardest to learn, and at full weight would pull the encoder from the entities. */
const LINK_WEIGHT = 0.5;

export function lossesOf({ tags, previous, questions }: EntityLogits): Record<string, Tensor> {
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
  };
}

/** A word outside every entity may still be one of `unknown`, the labels that this page lacks by no fault of its own. */
export function lessonFeeds(
  { entities, links }: EntityPage,
  { start, end }: Window,
  labels: readonly string[],
  unknown: readonly string[],
): Feeds {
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
  entities.forEach(({ label, words }, index) => {
    const first = Math.min(...words);
    const questions = links.flatMap(([question, answer]) =>
      answer === index ? shown[question].slice(-1) : [],
    );
    shown[index].forEach((word, at) => {
      const row = allowedTags.data
        .subarray((word - start) * tagCount, (word - start + 1) * tagCount)
        .fill(0);
      row[2 * labels.indexOf(label) + (word === first ? 1 : 2)] = 1;
      point(previousWords, word, shown[index].slice(Math.max(at - 1, 0), at));
      point(questionWords, word, questions);
    });
  });
  return { allowedTags, previousWords, questionWords };
}
