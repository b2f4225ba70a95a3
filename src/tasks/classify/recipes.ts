import type { DitArchitecture } from '../../models/dit/architecture.js';
import type { FineTuning } from '../../models/dit/classifier.js';
import type { Recipe, RecipeName } from '../job.js';

export interface ClassifyRecipe extends Recipe, FineTuning {
  dropPath: number;
  labelSmoothing: number;
  augmentation: 'scan' | 'paper';
  /** Whether new classes get a head fitted to the starting features, before the first step. */
  probe: boolean;
}

const SHARED = {
  microBatchSize: 4,
  clipNorm: 1,
  weightDecay: 0.05,
  labelSmoothing: 0.1,
  finalLearningRate: 1e-6,
};

/** The authors' fine-tuning on RVL-CDIP. */
function paperRecipe({ depth }: DitArchitecture): ClassifyRecipe {
  return {
    ...SHARED,
    epochs: 90,
    batchSize: 128,
    learningRate: depth > 12 ? 1e-3 : 5e-4,
    warmup: 20 / 180,
    layerDecay: 0.75,
    dropPath: 0.2,
    frozenBlocks: 0,
    augmentation: 'paper',
    probe: false,
  };
}

/** Few pages can only steer the last blocks, and the frozen ones run in int8 with no backward pass. */
function cpuRecipe({ depth }: DitArchitecture, pages: number, isTrained: boolean): ClassifyRecipe {
  const shared = { ...SHARED, warmup: 0.1, dropPath: 0.1, augmentation: 'scan' } as const;
  if (!isTrained) {
    return {
      ...shared,
      epochs: 30,
      batchSize: 16,
      learningRate: 3e-4,
      layerDecay: 1,
      frozenBlocks: 0,
      probe: false,
    };
  }
  const trainedShare = pages < 500 ? 1 / 12 : pages < 5000 ? 1 / 2 : 1;
  return {
    ...shared,
    epochs: pages < 500 ? 3 : 4,
    batchSize: pages < 500 ? 8 : 16,
    learningRate: 6e-5,
    layerDecay: 0.8,
    frozenBlocks: depth - Math.ceil(depth * trainedShare),
    probe: true,
  };
}

export function classifyRecipe(
  name: RecipeName,
  architecture: DitArchitecture,
  pages: number,
  isTrained: boolean,
): ClassifyRecipe {
  return name === 'paper' ? paperRecipe(architecture) : cpuRecipe(architecture, pages, isTrained);
}
