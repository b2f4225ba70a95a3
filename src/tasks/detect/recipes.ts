import type { AnchorSampling } from '../../models/rcnn/anchor-targets.js';
import type { DetectorArchitecture } from '../../models/rcnn/architecture.js';
import type { ProposalSampling } from '../../models/rcnn/detector.js';
import type { Quarry } from '../../models/rcnn/presets.js';
import type { DetectorTuning } from '../../models/rcnn/trainables.js';
import type { Recipe, RecipeName } from '../job.js';
import type { Start } from './start.js';

export interface DetectRecipe extends Recipe, DetectorTuning {
  dropPath: number;
  augmentation: 'scan' | 'paper';
  /** The side of the square that is cut from a page, where not all of it is shown. */
  window?: number;
  anchorSampling: AnchorSampling;
  proposalSampling: ProposalSampling;
}

const SHARED = { microBatchSize: 1, clipNorm: 1, weightDecay: 0.05, finalLearningRate: 0 };
const PAPER_ANCHORS = { positive: 0.7, negative: 0.3, slack: 1, taught: { anchors: 256 } };
const PAPER_SAMPLES = 60000 * 16;
/** A user's run shows about this many pages, or each page a few times if there are more. */
const CPU_SAMPLES = 3600;
const CPU_EPOCHS = 4;

/** The authors' rates: for PubLayNet, for cTDaR's one class, and for FUNSD. */
function paperRate({ backbone }: DetectorArchitecture, quarry: Quarry, classes: number): number {
  const isLarge = backbone.depth > 12;
  if (quarry === 'words') return isLarge ? 5e-5 : 1e-4;
  if (classes === 1) return 5e-5;
  return isLarge ? 1e-4 : 4e-4;
}

function paperRecipe(
  { config: { architecture, labels } }: Start,
  quarry: Quarry,
  samples: number,
): DetectRecipe {
  const proposals = architecture.boxHead.stages > 1 ? 2000 : 1000;
  return {
    ...SHARED,
    epochs: Math.ceil(PAPER_SAMPLES / samples),
    batchSize: 16,
    learningRate: paperRate(architecture, quarry, labels.length),
    warmup: 1 / 60,
    decaysAll: true,
    isOrthogonal: false,
    frozenBlocks: 0,
    backboneRate: 1,
    dropPath: architecture.backbone.depth > 12 ? 0.2 : 0.1,
    augmentation: 'paper',
    anchorSampling: PAPER_ANCHORS,
    proposalSampling: {
      proposalsPerLevel: 2000,
      proposals,
      boxes: 512,
      foreground: 128,
      copies: 0,
    },
  };
}

/** Few steps must teach much: every anchor counts, and the heads see shaken copies of each object. */
function cpuRecipe(
  { config: { architecture }, trained }: Start,
  quarry: Quarry,
  samples: number,
): DetectRecipe {
  const isWords = quarry === 'words';
  const boxes = isWords ? 160 : 64;
  const shared = {
    ...SHARED,
    epochs: Math.max(CPU_EPOCHS, Math.round(CPU_SAMPLES / samples)),
    batchSize: 4,
    warmup: 0.03,
    decaysAll: false,
    dropPath: 0,
    augmentation: 'scan',
    window: isWords ? 384 : undefined,
    anchorSampling: architecture.objectnessPerClass
      ? { positive: 0.7, negative: 0.45, slack: 0.8, taught: { objects: isWords ? 40 : 4 } }
      : PAPER_ANCHORS,
    proposalSampling: {
      proposalsPerLevel: 4 * boxes,
      proposals: boxes,
      boxes,
      foreground: 0.625 * boxes,
      copies: isWords ? 1 : 4,
    },
  } as const;
  if (architecture.trunk.kind === 'stem') {
    const learningRate = trained === 'nothing' ? 2e-3 : 1e-3;
    return { ...shared, learningRate, isOrthogonal: true, frozenBlocks: 0, backboneRate: 1 };
  }
  // The first two thirds of a trained backbone run in int8, with no backward pass.
  const isTrained = trained !== 'nothing';
  return {
    ...shared,
    learningRate: trained === 'detector' ? 1e-4 : 4e-4,
    isOrthogonal: false,
    frozenBlocks: isTrained ? Math.floor((2 * architecture.backbone.depth) / 3) : 0,
    backboneRate: isTrained ? 0.25 : 1,
  };
}

export function detectRecipe(
  name: RecipeName,
  start: Start,
  quarry: Quarry,
  samples: number,
): DetectRecipe {
  return (name === 'paper' ? paperRecipe : cpuRecipe)(start, quarry, samples);
}
