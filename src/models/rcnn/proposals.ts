// The region proposal network of Faster R-CNN (Ren et al., arXiv 1506.01497).
import { Conv2d } from '../../nn/layers.js';
import { binaryCrossEntropy } from '../../nn/losses.js';
import { Module } from '../../nn/module.js';
import { normal } from '../../nn/parameter.js';
import { floats } from '../../tensor/array.js';
import { abs, relu } from '../../tensor/ops/activation.js';
import { gather, nonMaxSuppression, nonZero, range } from '../../tensor/ops/indexing.js';
import { concat } from '../../tensor/ops/layout.js';
import { max } from '../../tensor/ops/reduction.js';
import { constant, floatList } from '../../tensor/sources.js';
import type { Tensor } from '../../tensor/tensor.js';
import { stridesOf, type DetectorArchitecture, type Quota } from './architecture.js';
import { areWhole, decodeBoxes, encodeBoxes } from './boxes.js';
import { bestOf, inLogits, MOST_BOXES } from './selection.js';
import type { Targets } from './targets.js';
import { channelsLast } from './upsampling.js';

const CODING = { shift: 1, scale: 1 };
const OVERLAP = 0.7;
/** When every anchor is in the loss, nearly all are background, and the first steps must know it. */
const RARE_OBJECT_LOGIT = -6;

/** What the network says of each anchor of a level, in the order of row, column and shape. */
export interface AnchorOutputs {
  /** [anchors, 4] */
  anchors: Tensor;
  /** [anchors, classes], or [anchors, 1] */
  logits: Tensor;
  /** [anchors, 4] */
  deltas: Tensor;
}

/** Centred on each cell's top left corner: [rows · columns · shapes, 4] */
function anchorsOver(map: Tensor, stride: number, shapes: readonly [number, number][]): Tensor {
  const [, , rows, columns] = map.shape;
  const corners = shapes.flatMap(([width, height]) => [
    -width / 2,
    -height / 2,
    width / 2,
    height / 2,
  ]);
  const down = range(rows)
    .reshape([rows, 1, 1, 1])
    .mul(floatList([0, stride, 0, stride]));
  const across = range(columns)
    .reshape([columns, 1, 1])
    .mul(floatList([stride, 0, stride, 0]));
  return across
    .add(constant(floats([shapes.length, 4], corners)))
    .add(down)
    .reshape([-1, 4]);
}

export class ProposalNetwork extends Module {
  readonly conv: Conv2d;
  readonly objectness: Conv2d;
  readonly deltas: Conv2d;
  private readonly scoresPerAnchor: number;

  constructor(
    private readonly architecture: DetectorArchitecture,
    classes: number,
  ) {
    super();
    const { pyramidWidth: width, anchors, objectnessPerClass } = architecture;
    const shapes = anchors[0].length;
    const prior = objectnessPerClass ? RARE_OBJECT_LOGIT : 0;
    this.scoresPerAnchor = objectnessPerClass ? classes : 1;
    this.conv = new Conv2d(width, width, 3, { padding: 1 }, normal(0.01));
    this.objectness = new Conv2d(width, shapes * this.scoresPerAnchor, 1, {}, normal(0.01), prior);
    this.deltas = new Conv2d(width, shapes * 4, 1, {}, normal(0.01));
  }

  forward(maps: readonly Tensor[]): AnchorOutputs[] {
    return stridesOf(this.architecture).map((stride, level) => {
      const hidden = relu(this.conv.forward(maps[level]));
      return {
        anchors: anchorsOver(hidden, stride, this.architecture.anchors[level]),
        logits: channelsLast(this.objectness.forward(hidden)).reshape([-1, this.scoresPerAnchor]),
        deltas: channelsLast(this.deltas.forward(hidden)).reshape([-1, 4]),
      };
    });
  }
}

/** The likeliest boxes on a page of `size`, the best first: [proposals, 4] */
export function propose(
  levels: readonly AnchorOutputs[],
  size: Tensor,
  perLevel: Quota,
  overall: Quota,
): Tensor {
  const found = levels.map(({ anchors, logits, deltas }) => {
    const objectness = max(logits, [1]);
    const best = bestOf(objectness, inLogits(perLevel));
    const decoded = decodeBoxes(gather(anchors, best), gather(deltas, best), CODING, size);
    const whole = nonZero(areWhole(decoded));
    const [boxes, scores] = [gather(decoded, whole), gather(objectness, gather(best, whole))];
    const kept = nonMaxSuppression(boxes, scores, OVERLAP, MOST_BOXES);
    return { boxes: gather(boxes, kept), scores: gather(scores, kept) };
  });
  const [boxes, scores] = (['boxes', 'scores'] as const).map((key) =>
    concat(
      found.map((level) => level[key]),
      0,
    ),
  );
  return gather(boxes, bestOf(scores, inLogits(overall)));
}

export function proposalLosses(
  levels: readonly AnchorOutputs[],
  targets: Targets,
): Record<'objectness' | 'proposal_box', Tensor> {
  const [anchors, logits, deltas] = (['anchors', 'logits', 'deltas'] as const).map((key) =>
    concat(
      levels.map((level) => level[key]),
      0,
    ),
  );
  const { objectness, objectnessWeights, positives, positiveBoxes, positiveWeights } = targets;
  const wanted = encodeBoxes(gather(anchors, positives), positiveBoxes, CODING);
  return {
    objectness: binaryCrossEntropy(logits, objectness).mul(objectnessWeights).sum(),
    proposal_box: abs(gather(deltas, positives).sub(wanted)).mul(positiveWeights).sum(),
  };
}
