// The mask head of Mask R-CNN (He et al., arXiv 1703.06870).
import { Conv2d } from '../../nn/layers.js';
import { binaryCrossEntropy } from '../../nn/losses.js';
import { Module } from '../../nn/module.js';
import { filled, normal } from '../../nn/parameter.js';
import { relu } from '../../tensor/ops/activation.js';
import { maximum } from '../../tensor/ops/arithmetic.js';
import { gather, indicators, sizeAsFloat } from '../../tensor/ops/indexing.js';
import { linear } from '../../tensor/ops/matrix.js';
import type { Tensor } from '../../tensor/tensor.js';
import type { DetectorArchitecture } from './architecture.js';
import { STAGE_OVERLAPS } from './box-head.js';
import { fillOutlines } from './mask-targets.js';
import { matchBoxes } from './matching.js';
import { poolBoxes } from './pooling.js';
import type { Targets } from './targets.js';
import { channelsLast, Upsampling } from './upsampling.js';

export const MASK_SIDE = 28;

export class MaskHead extends Module {
  readonly convs: Conv2d[];
  readonly upsampling: Upsampling;
  readonly predictor: Conv2d;

  constructor(
    private readonly architecture: DetectorArchitecture,
    depth: number,
    private readonly classes: number,
  ) {
    super();
    const width = architecture.pyramidWidth;
    this.convs = Array.from({ length: depth }, () => new Conv2d(width, width, 3, { padding: 1 }));
    this.upsampling = new Upsampling(width, normal(Math.sqrt(2 / (4 * width))), filled(0));
    this.predictor = new Conv2d(width, classes, 1, {}, normal(0.001));
  }

  /** The logits of each box's own class: [boxes, side, side] */
  forward(maps: readonly Tensor[], boxes: Tensor, classes: Tensor): Tensor {
    const [count] = boxes.shape;
    const pooled = poolBoxes(maps, boxes, MASK_SIDE / 2, this.architecture);
    const hidden = this.convs.reduce((x, conv) => relu(conv.forward(x)), pooled);
    const features = relu(this.upsampling.forward(channelsLast(hidden)));
    const { weight, bias } = this.predictor;
    return linear(features, weight.reshape([this.classes, -1]), bias)
      .reshape([count, MASK_SIDE * MASK_SIDE, this.classes])
      .matmul(indicators(classes, this.classes).reshape([count, this.classes, 1]))
      .reshape([count, MASK_SIDE, MASK_SIDE]);
  }

  /** `boxes` are all on objects. */
  loss(maps: readonly Tensor[], boxes: Tensor, targets: Targets): Tensor {
    const { objects, classes } = matchBoxes(boxes, targets, STAGE_OVERLAPS[0]);
    const masks = fillOutlines(gather(targets.edges, objects), boxes, MASK_SIDE);
    const pixels = maximum(sizeAsFloat(boxes.shape[0]), 1).mul(MASK_SIDE * MASK_SIDE);
    return binaryCrossEntropy(this.forward(maps, boxes, classes), masks)
      .sum()
      .div(pixels);
  }
}
