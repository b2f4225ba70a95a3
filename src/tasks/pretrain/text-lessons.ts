// What DocFormer's three pre-training tasks are fed, and their losses.
import { docFormerInputs } from '../../models/docformer/inputs.js';
import type { Predictions } from '../../models/docformer/pretrainer.js';
import type { WordPiece } from '../../models/docformer/wordpiece.js';
import type { MicroBatch } from '../../nn/backpropagation.js';
import { binaryCrossEntropy, indexCrossEntropy, smoothL1 } from '../../nn/losses.js';
import { floats, integers, type NdArray } from '../../tensor/array.js';
import type { Random } from '../../tensor/random.js';
import type { Feeds } from '../../tensor/session.js';
import { input } from '../../tensor/sources.js';
import type { Tensor } from '../../tensor/tensor.js';
import type { TextPage } from '../docformer/text-page.js';
import type { Objective } from '../job.js';
import type { TextModel } from './text-model.js';

const WEIGHTS: Record<Objective, number> = { mlm: 5, ltr: 1, tdi: 5 };
/** BERT asks for this share of the pieces. Of those, it hides most, and swaps half of the rest. */
const [ASKED_SHARE, HIDDEN_SHARE] = [0.15, 0.8];

/** One window, with pieces to recover, and the picture of its own page or of another. */
export interface Lesson {
  feeds: Feeds;
  asked: number;
  isMatched: boolean;
}

export interface Traced {
  predictions: Predictions;
  answers: Tensor;
  /** Of one window, before their weights. */
  losses: Partial<Record<Objective, Tensor>>;
}

export function traceLesson({ network, config }: TextModel): Traced {
  const inputs = docFormerInputs(config.architecture);
  const answers = input('answers', ['asked'], 'int64');
  const predictions = network.forward(inputs, input('asked', ['asked'], 'int64'));
  const { words, image, match } = predictions;
  const all = {
    mlm: indexCrossEntropy(words, answers),
    ltr: image && inputs.pixels && smoothL1(image.sub(inputs.pixels)).mean(),
    tdi: match && binaryCrossEntropy(match, input('matched', [])).mean(),
  };
  const losses = Object.fromEntries(config.objectives.map((name) => [name, all[name]]));
  return { predictions, answers, losses };
}

/** The weighted terms. Each also has its window's share of the batch, which `batchOf` works out. */
export function termsOf({ losses }: Traced): Record<string, Tensor> {
  return Object.fromEntries(
    Object.entries(losses).map(([name, loss]) => [
      name,
      loss.mul(input(`${name}Share`, [])).mul(WEIGHTS[name as Objective]),
    ]),
  );
}

/** The batch's means are over its asked pieces, over its matched pages, and over all its pages. */
export function batchOf(lessons: readonly Lesson[]): MicroBatch[] {
  const meanAsked = lessons.reduce((sum, { asked }) => sum + asked, 0) / lessons.length;
  const matchedShare = lessons.filter(({ isMatched }) => isMatched).length / lessons.length;
  return lessons.map(({ feeds, asked, isMatched }) => ({
    samples: 1,
    feeds: {
      ...feeds,
      mlmShare: floats([], [asked / meanAsked]),
      ltrShare: floats([], [isMatched ? 1 / matchedShare : 0]),
      tdiShare: floats([], [1]),
    },
  }));
}

/** Changes `tokens` in place, and gives the places to predict and what stood there. At least one is asked. */
export function corrupt(
  tokens: BigInt64Array,
  { cls, sep, mask, vocabulary }: WordPiece,
  random: Random,
): Record<'asked' | 'answers', NdArray<'int64'>> {
  const pieces = [...tokens.keys()].filter((at) => ![cls, sep].includes(Number(tokens[at])));
  const asked = random.sample(pieces, Math.max(1, Math.round(ASKED_SHARE * pieces.length)));
  const answers = asked.map((at) => Number(tokens[at]));
  for (const at of asked) {
    if (random.chance(HIDDEN_SHARE)) tokens[at] = BigInt(mask);
    else if (random.chance(0.5)) tokens[at] = BigInt(random.integer(vocabulary.length));
  }
  return { asked: integers([asked.length], asked), answers: integers([asked.length], answers) };
}

/** With `other`, the words stay and only the pixels are that page's. */
export function lessonOf(
  page: TextPage,
  other: TextPage | undefined,
  { encoder }: TextModel,
  random: Random,
): Lesson {
  const encoding = encoder.encode({ ...page, raster: (other ?? page).raster });
  const feeds = encoding.feeds(random.pick(encoding.windows));
  const targets = corrupt(feeds.tokens.data as BigInt64Array, encoder.tokenizer, random);
  return {
    feeds: { ...feeds, ...targets, matched: floats([], [other ? 0 : 1]) },
    asked: targets.asked.data.length,
    isMatched: !other,
  };
}
