import type { Parameter } from '../../nn/parameter.js';
import { countOf } from '../../tensor/array.js';
import { shareWeights } from '../../weights/assign.js';
import type { Detector } from './detector.js';

/** The layers with an output for each class: how many times over, and whether background follows. */
function classLayers({ architecture, proposer, stages, maskHead }: Detector): {
  layer: { weight: Parameter; bias: Parameter };
  groups: number;
  hasBackground?: boolean;
}[] {
  const { objectnessPerClass, anchors, boxHead } = architecture;
  return [
    ...(objectnessPerClass ? [{ layer: proposer.objectness, groups: anchors[0].length }] : []),
    ...stages.map(({ scores }) => ({ layer: scores, groups: 1, hasBackground: true })),
    ...(boxHead.boxesPerClass ? stages.map(({ deltas }) => ({ layer: deltas, groups: 1 })) : []),
    ...(maskHead ? [{ layer: maskHead.predictor, groups: 1 }] : []),
  ];
}

/**
 * Gives `target` all that `source` has learnt. `origins` holds, for each of its classes, that
 * class's index in `source`. A new class starts as the mean of the old ones: any object at all.
 */
export function inherit(
  target: Detector,
  source: Detector,
  origins: readonly (number | undefined)[],
): void {
  shareWeights(target, source);
  const targets = classLayers(target);
  const everyClass = Array.from({ length: source.classes }, (_, index) => index);
  classLayers(source).forEach(({ layer, groups, hasBackground }, index) => {
    const parents = origins.map((origin) => (origin === undefined ? everyClass : [origin]));
    if (hasBackground) parents.push([source.classes]);
    const before = source.classes + Number(hasBackground ?? false);
    for (const part of ['weight', 'bias'] as const) {
      const old = layer[part].value.data;
      const length = old.length / (groups * before);
      const parameter = targets[index].layer[part];
      const values = new Float32Array(countOf(parameter.dims)).map((_, at) => {
        const row = Math.floor(at / length);
        const [first, from] = [
          Math.floor(row / parents.length) * before,
          parents[row % parents.length],
        ];
        return (
          from.reduce((sum, parent) => sum + old[(first + parent) * length + (at % length)], 0) /
          from.length
        );
      });
      parameter.assign(values);
    }
  });
}
