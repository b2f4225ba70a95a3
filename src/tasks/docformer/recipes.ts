// How DocFormer is fine-tuned, whatever its head.
import type { DocFormer } from '../../models/docformer/encoder.js';
import { isNewInWarmStart } from '../../models/docformer/warm-start.js';
import type { Trainable } from '../../nn/adamw.js';
import type { Module } from '../../nn/module.js';
import { RunningValue } from '../../nn/parameter.js';
import { UsageError } from '../../system/errors.js';
import { withSettings, type JobSettings, type Recipe } from '../job.js';
import type { TextStart } from './start.js';

export interface TextRecipe extends Recipe {
  weightDecay: number;
  dropout: number;
  attentionDropout: number;
  /** The chance that a word is hidden, so that the model learns from its place too. */
  hiding: number;
  /** Whether boxes are moved and stretched a little. */
  isAugmented: boolean;
  /** Whether the word table and the ResNet stay as they are. Few pages would only distort them. */
  keepsPretrained: boolean;
  /** How many of the first layers stay as they are. If any do, so do the embeddings. */
  frozenBlocks: number;
  /** The learning rates of what a warm start adds, and of the head, over that of the rest. */
  newRate: number;
  headRate: number;
  /** Whether Muon trains the encoder's layers. */
  isOrthogonal: boolean;
}

const SHARED = {
  microBatchSize: 1,
  batchSize: 4,
  clipNorm: 1,
  weightDecay: 0.01,
  finalLearningRate: 0,
  dropout: 0.1,
  frozenBlocks: 0,
  isOrthogonal: false,
};
const HEAD_RATE = 1.5e-3;

export const PAPER_RECIPE: TextRecipe = {
  ...SHARED,
  epochs: 100,
  learningRate: 2.5e-5,
  warmup: 0,
  attentionDropout: 0.1,
  hiding: 0,
  isAugmented: false,
  keepsPretrained: false,
  newRate: 1,
  headRate: 1,
};

function cpuRecipe({ encoder, trained }: TextStart, samples: number): TextRecipe {
  const isLarge = encoder.architecture.width >= 768;
  const learningRate = isLarge ? 6e-5 : 2e-4;
  const shown = isLarge || trained === 'docformer' ? 1100 : 2200;
  return {
    ...SHARED,
    epochs: Math.min(Math.max(3, Math.round(shown / samples)), 60),
    learningRate,
    warmup: 0.08,
    attentionDropout: 0,
    hiding: 0.08,
    isAugmented: true,
    keepsPretrained: trained !== 'nothing',
    newRate: trained === 'nothing' ? 1 : 4,
    headRate: HEAD_RATE / learningRate,
  };
}

export function textRecipe(start: TextStart, samples: number, settings: JobSettings): TextRecipe {
  const { depth } = start.encoder.architecture;
  if ((settings.freeze ?? 0) > depth)
    throw new UsageError(`--freeze ${settings.freeze}: the model has ${depth} layers`);
  return withSettings(
    settings.recipe === 'paper' ? PAPER_RECIPE : cpuRecipe(start, samples),
    settings,
  );
}

/** Readies `network` for training by `recipe`, and gives what is trained. */
export function tune(network: Module & { encoder: DocFormer }, recipe: TextRecipe): Trainable[] {
  const { encoder } = network;
  encoder.setDropout(recipe.dropout, recipe.attentionDropout);
  if (recipe.keepsPretrained) encoder.freezeVision();
  return [...network.parameters()].flatMap(([name, parameter]) => {
    const inner = /^encoder\.(.*)/.exec(name)?.[1];
    const layer = Number(
      /^encoder\.layers\.(\d+)/.exec(name)?.[1] ??
        (name.startsWith('encoder.embeddings.') ? 0 : Infinity),
    );
    const isKept =
      recipe.keepsPretrained && /^encoder\.(embeddings\.words|vision\.resnet\.)/.test(name);
    if (isKept || layer < recipe.frozenBlocks || parameter instanceof RunningValue) return [];
    const inEncoder = inner && (isNewInWarmStart(inner, encoder.architecture) ? recipe.newRate : 1);
    return {
      name,
      parameter,
      rateScale: inEncoder || recipe.headRate,
      weightDecay: parameter.rank > 1 ? recipe.weightDecay : 0,
      isOrthogonal:
        recipe.isOrthogonal && /^encoder\.layers\..*\.weight$/.test(name) && parameter.rank > 1,
    };
  });
}
