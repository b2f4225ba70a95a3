// From a window's encoding to its entities. The paper has one linear layer that gives BIO tags, which
// cannot express entities that interleave, as they do in a real reading order. So a word may also
// point to the word before it in its entity, and an answer's word to the end of its question.
import { Linear } from '../../nn/layers.js';
import { Module } from '../../nn/module.js';
import { normal } from '../../nn/parameter.js';
import { abs, log, relu } from '../../tensor/ops/activation.js';
import { atLeast, equal, greater } from '../../tensor/ops/arithmetic.js';
import { gather, range } from '../../tensor/ops/indexing.js';
import { concat, transpose } from '../../tensor/ops/layout.js';
import { input } from '../../tensor/sources.js';
import type { Tensor } from '../../tensor/tensor.js';
import { WORD_FEATURES, WORD_PLACES } from './word-features.js';

const PAIR_WIDTH = 32;
const MATCH_WIDTH = 32;
const NEVER = -1e4;

export interface WordInputs {
  /** The token of each word's first piece: [words] */
  tokens: Tensor;
  /** [words, WORD_FEATURES] */
  features: Tensor;
  /** The word that points, and the word pointed to. Their difference is a pair's geometry: [words, WORD_PLACES] */
  from: Tensor;
  to: Tensor;
}

export function wordInputs(): WordInputs {
  return {
    tokens: input('wordTokens', ['words'], 'int64'),
    features: input('wordTraits', ['words', WORD_FEATURES]),
    from: input('wordFrom', ['words', WORD_PLACES]),
    to: input('wordTo', ['words', WORD_PLACES]),
  };
}

export interface EntityHeadShape {
  classes: number;
  /** Whether words point to the word before them, and to their questions. */
  pointers: boolean;
  links: boolean;
}

export type EntityLogits = {
  /** O, then B and I of each class: [words, 1 + 2 · classes] */
  tags: Tensor;
  /** Over the words, and last "none": [words, words + 1] */
  previous?: Tensor;
  questions?: Tensor;
};

/** How each word lies to each other, on a log scale: [words, words, 2 · WORD_PLACES] */
function geometryOf({ from, to }: WordInputs): Tensor {
  const offsets = from.reshape([from.shape[0], 1, WORD_PLACES]).sub(to);
  const sizes = log(abs(offsets).mul(2).add(1)).mul(0.5);
  return concat([sizes, sizes.mul(greater(offsets, 0).mul(2).sub(1))], 2);
}

/** Scores each pair of words by what they are and by how they lie. */
class Pointer extends Module {
  readonly geometry = new Linear(2 * WORD_PLACES, PAIR_WIDTH, normal(0.35));
  readonly hidden = new Linear(PAIR_WIDTH, PAIR_WIDTH, normal(0.25));
  readonly score = new Linear(PAIR_WIDTH, 1, normal(0.1));
  readonly source: Linear;
  readonly target: Linear;
  readonly none: Linear;

  constructor(width: number) {
    super();
    this.source = new Linear(width, PAIR_WIDTH + MATCH_WIDTH);
    this.target = new Linear(width, PAIR_WIDTH + MATCH_WIDTH);
    this.none = new Linear(width, 1);
  }

  /** words: [words, width]. `barred` is 1 for a pair that cannot be: [words, words] */
  forward(words: Tensor, geometry: Tensor, barred: Tensor): Tensor {
    const [count] = words.shape;
    const [source, target] = [this.source.forward(words), this.target.forward(words)];
    const pairs = this.geometry
      .forward(geometry)
      .add(source.slice(1, 0, PAIR_WIDTH).reshape([count, 1, PAIR_WIDTH]))
      .add(target.slice(1, 0, PAIR_WIDTH));
    const matches = source.slice(1, PAIR_WIDTH).matmul(transpose(target.slice(1, PAIR_WIDTH)));
    const scores = this.score
      .forward(relu(this.hidden.forward(relu(pairs))))
      .reshape([count, count])
      .add(matches.div(Math.sqrt(MATCH_WIDTH)));
    return concat([scores.add(barred.mul(NEVER)), this.none.forward(words)], 1);
  }
}

export class EntityHead extends Module {
  readonly tagger: Linear;
  readonly traits?: Linear;
  readonly previous?: Pointer;
  readonly questions?: Pointer;

  constructor(width: number, { classes, pointers, links }: EntityHeadShape) {
    super();
    this.tagger = new Linear(width, 1 + 2 * classes);
    if (pointers) this.traits = new Linear(WORD_FEATURES, width, normal(0.1));
    if (pointers) this.previous = new Pointer(width);
    if (links) this.questions = new Pointer(width);
  }

  /** tokens: [1, tokens, width] */
  forward(tokens: Tensor, inputs: WordInputs): EntityLogits {
    const own = gather(tokens.reshape(tokens.shape.slice(1)), inputs.tokens);
    const words = this.traits ? own.add(this.traits.forward(inputs.features)) : own;
    const [count] = words.shape;
    const geometry = geometryOf(inputs);
    const [rows, columns] = [range(count).reshape([count, 1]), range(count)];
    return {
      tags: this.tagger.forward(words),
      ...(this.previous && {
        previous: this.previous.forward(words, geometry, atLeast(columns, rows)),
      }),
      ...(this.questions && {
        questions: this.questions.forward(words, geometry, equal(columns, rows)),
      }),
    };
  }
}
