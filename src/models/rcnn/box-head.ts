// The box head of Fast R-CNN, in the stages of Cascade R-CNN (Cai and Vasconcelos, arXiv 1712.00726).
import { Linear } from '../../nn/layers.js';
import { allowedCrossEntropy } from '../../nn/losses.js';
import { Module } from '../../nn/module.js';
import { normal } from '../../nn/parameter.js';
import { abs, relu } from '../../tensor/ops/activation.js';
import { maximum, scaleGradient } from '../../tensor/ops/arithmetic.js';
import { gather, indicators, nonZero, sizeAsFloat } from '../../tensor/ops/indexing.js';
import { concat } from '../../tensor/ops/layout.js';
import { floatList } from '../../tensor/sources.js';
import type { Tensor } from '../../tensor/tensor.js';
import type { DetectorArchitecture } from './architecture.js';
import { boxesAround, centresAndSizes, decodeBoxes, encodeBoxes, type BoxCoding } from './boxes.js';
import { matchBoxes } from './matching.js';
import { poolBoxes } from './pooling.js';
import { xavier } from './pyramid.js';
import type { Targets } from './targets.js';

/** A box is an object's if they overlap by this much, in each stage. */
export const STAGE_OVERLAPS = [0.5, 0.6, 0.7];

export interface StageOutputs {
  /** What the stage was given: [boxes, 4] */
  boxes: Tensor;
  /** Background is last: [boxes, classes + 1] */
  logits: Tensor;
  /** [boxes, classes, 4], or [boxes, 1, 4] */
  deltas: Tensor;
}

export class BoxStage extends Module {
  readonly fc1: Linear;
  readonly fc2: Linear;
  readonly scores: Linear;
  readonly deltas: Linear;
  private readonly coding: BoxCoding;

  constructor(
    private readonly architecture: DetectorArchitecture,
    private readonly classes: number,
    private readonly index: number,
  ) {
    super();
    const { width, bins, boxesPerClass } = architecture.boxHead;
    const inputs = architecture.pyramidWidth * bins * bins;
    this.fc1 = new Linear(inputs, width, xavier(inputs));
    this.fc2 = new Linear(width, width, xavier(width));
    this.scores = new Linear(width, classes + 1, normal(0.01));
    this.deltas = new Linear(width, 4 * (boxesPerClass ? classes : 1), normal(0.001));
    this.coding = { shift: 10 * (index + 1), scale: 5 * (index + 1) };
  }

  forward(maps: readonly Tensor[], boxes: Tensor): StageOutputs {
    const { stages, width, bins, margin } = this.architecture.boxHead;
    const [count] = boxes.shape;
    const [centres, sizes] = centresAndSizes(boxes);
    const seen = margin > 0 ? boxesAround(centres, sizes.mul(bins / (bins - 2 * margin))) : boxes;
    const pooled = scaleGradient(poolBoxes(maps, seen, bins, this.architecture), 1 / stages);
    const flat = pooled.reshape([1, count, this.fc1.weight.dims[1]]);
    const hidden = relu(this.fc2.forward(relu(this.fc1.forward(flat)))).reshape([count, width]);
    const deltas = this.deltas.forward(hidden).reshape([count, this.deltas.bias.dims[0] / 4, 4]);
    return { boxes, logits: this.scores.forward(hidden), deltas };
  }

  /** The boxes as this stage corrects them, on a page of `size`: the shape of `deltas` */
  refine({ boxes, deltas }: StageOutputs, size: Tensor): Tensor {
    return decodeBoxes(boxes.reshape([boxes.shape[0], 1, 4]), deltas, this.coding, size);
  }

  losses(
    { boxes, logits, deltas }: StageOutputs,
    targets: Targets,
  ): Record<'class' | 'box', Tensor> {
    const [count] = boxes.shape;
    const { objects, isObject, classes } = matchBoxes(boxes, targets, STAGE_OVERLAPS[this.index]);
    const truth = indicators(classes, this.classes + 1).mul(isObject.reshape([count, 1]));
    // A box on no labelled object is background, or of a class that this page's set does not label.
    const unlabelled = concat([targets.known.mul(-1).add(1), floatList([1])], 0);
    const allowed = truth.add(isObject.mul(-1).add(1).reshape([count, 1]).mul(unlabelled));

    const rows = nonZero(isObject);
    const wanted = encodeBoxes(
      gather(boxes, rows),
      gather(targets.boxes, gather(objects, rows)),
      this.coding,
    );
    const errors = abs(gather(deltas, rows).sub(wanted.reshape([rows.shape[0], 1, 4]))).sum([2]);
    const own =
      deltas.shape[1] === 1 ? errors : errors.mul(gather(truth, rows).slice(1, 0, this.classes));
    const total = maximum(sizeAsFloat(count), 1);
    return {
      class: allowedCrossEntropy(logits, allowed).sum().div(total),
      box: own.sum().div(total),
    };
  }
}
