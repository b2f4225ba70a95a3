import { totalOf } from '../../nn/losses.js';
import { cast, equal } from '../../tensor/ops/arithmetic.js';
import { argMax } from '../../tensor/ops/indexing.js';
import { Random } from '../../tensor/random.js';
import type { TextPage } from '../docformer/text-page.js';
import { validationSession } from '../validation-session.js';
import type { Scorer, ScorerOptions } from './stream.js';
import { batchOf, lessonOf, termsOf, traceLesson } from './text-lessons.js';
import type { TextModel } from './text-model.js';

/** Every second page gets the picture of the page before it, so that guessing matches half. */
export function textScorer(model: TextModel, options: ScorerOptions): Scorer<TextPage> {
  const traced = traceLesson(model);
  const { predictions, answers, losses } = traced;
  const match = losses.tdi && predictions.match;
  const outputs = {
    loss: totalOf(termsOf(traced)),
    hits: cast(equal(argMax(predictions.words, 1), answers), 'float32').sum(),
    ...(match && { match }),
  };
  const session = validationSession<string>(outputs, options);
  return {
    async score(pages) {
      let [samples, loss, asked, hits, matches] = [0, 0, 0, 0, 0];
      let before: TextPage | undefined;
      for await (const page of pages) {
        const other = match && samples % 2 === 1 ? before : undefined;
        const lesson = lessonOf(page, other, model, new Random('score', samples++));
        const found = await session.run(batchOf([lesson])[0].feeds);
        loss += found.loss.data[0];
        asked += lesson.asked;
        hits += found.hits.data[0];
        if (match) matches += Number(found.match.data[0] > 0 === lesson.isMatched);
        before = page;
      }
      const scores = {
        wordAccuracy: hits / asked,
        ...(match && { matchAccuracy: matches / samples }),
      };
      return { samples, loss: loss / samples, scores };
    },
    close: () => session.close(),
  };
}
