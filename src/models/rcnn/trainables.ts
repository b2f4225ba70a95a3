import type { Trainable } from '../../nn/adamw.js';
import { RunningValue } from '../../nn/parameter.js';
import type { Detector } from './detector.js';

export interface DetectorTuning {
  weightDecay: number;
  /** Whether biases, norms and positions decay too, as the authors have it. */
  decaysAll: boolean;
  /** Whether Muon trains the hidden layers. */
  isOrthogonal: boolean;
  /** How many of the first blocks stay as they are. If any do, so does all before them. */
  frozenBlocks: number;
  /** The backbone's learning rate, over that of the rest. */
  backboneRate: number;
}

const OUTPUT_LAYER = /\.(objectness|deltas|scores|predictor)\./;
const BEFORE_BLOCKS = /^trunk\.(stages|backbone\.(?!blocks))/;

export function trainablesOf(network: Detector, tuning: DetectorTuning): Trainable[] {
  const { weightDecay, decaysAll, isOrthogonal, frozenBlocks, backboneRate } = tuning;
  return [...network.parameters()].flatMap(([name, parameter]) => {
    const block = Number(/^trunk\.backbone\.blocks\.(\d+)/.exec(name)?.[1] ?? Infinity);
    const isFrozen = block < frozenBlocks || (frozenBlocks > 0 && BEFORE_BLOCKS.test(name));
    if (isFrozen || parameter instanceof RunningValue) return [];
    const isMatrix = parameter.rank > 1 && parameter.dims[0] > 1;
    return {
      name,
      parameter,
      rateScale: name.startsWith('trunk.backbone.') ? backboneRate : 1,
      weightDecay: isMatrix || decaysAll ? weightDecay : 0,
      isOrthogonal: isOrthogonal && isMatrix && !OUTPUT_LAYER.test(name),
    };
  });
}
