// Mask R-CNN and Cascade R-CNN on DiT. A run is one page: pixels [1, channels, height, width], padded
// to multiples of 32, and `size` [2], its width and height without that padding.
import { Module } from '../../nn/module.js';
import { sigmoid, softmax } from '../../tensor/ops/activation.js';
import { floor, cast, greater } from '../../tensor/ops/arithmetic.js';
import { gather, nonMaxSuppression, nonZero } from '../../tensor/ops/indexing.js';
import { concat } from '../../tensor/ops/layout.js';
import { max } from '../../tensor/ops/reduction.js';
import type { Tensor } from '../../tensor/tensor.js';
import { AdaptedDit } from './adapters.js';
import type { DetectorArchitecture } from './architecture.js';
import { BoxStage, STAGE_OVERLAPS, type StageOutputs } from './box-head.js';
import { areWhole } from './boxes.js';
import { MaskHead } from './mask-head.js';
import { sampleBoxes, type BoxSampling } from './matching.js';
import { proposalLosses, ProposalNetwork, propose, type AnchorOutputs } from './proposals.js';
import { Pyramid, type Trunk } from './pyramid.js';
import { bestOf, demoteNested, MOST_BOXES } from './selection.js';
import { StemmedDit } from './stem.js';
import type { Targets } from './targets.js';

const LEAST_SCORE = 0.05;
const OVERLAP = 0.5;

/** What both detecting and learning start from. */
export interface Features {
  maps: Tensor[];
  anchors: AnchorOutputs[];
  size: Tensor;
}

/** The best first. */
export type Detections = {
  /** [detections, 4] */
  boxes: Tensor;
  scores: Tensor;
  /** Whole numbers, as floats. */
  classes: Tensor;
  /** Probabilities that span each box: [detections, 28, 28] */
  masks?: Tensor;
};

export interface ProposalSampling extends BoxSampling {
  /** How many of each level's anchors are decoded. */
  proposalsPerLevel: number;
}

export class Detector extends Module {
  readonly trunk: Trunk;
  readonly pyramid: Pyramid;
  readonly proposer: ProposalNetwork;
  readonly stages: BoxStage[];
  readonly maskHead?: MaskHead;

  constructor(
    readonly architecture: DetectorArchitecture,
    readonly classes: number,
  ) {
    super();
    const { trunk, boxHead, maskHead } = architecture;
    this.trunk =
      trunk.kind === 'stem'
        ? new StemmedDit(architecture, trunk.stages)
        : new AdaptedDit(architecture, trunk.taps);
    this.pyramid = new Pyramid(architecture);
    this.proposer = new ProposalNetwork(architecture, classes);
    this.stages = Array.from(
      { length: boxHead.stages },
      (_, i) => new BoxStage(architecture, classes, i),
    );
    if (maskHead) this.maskHead = new MaskHead(architecture, maskHead.depth, classes);
  }

  features(pixels: Tensor, size: Tensor): Features {
    const maps = this.pyramid.forward(this.trunk.forward(pixels));
    return { maps, anchors: this.proposer.forward(maps), size };
  }

  detect(features: Features): Detections {
    const { maps, anchors, size } = features;
    const { proposals } = this.architecture;
    const outputs = this.cascade(features, propose(anchors, size, proposals, proposals));
    const last = outputs.length - 1;
    const scores = outputs
      .map(({ logits }) => softmax(logits))
      .reduce((sum, stage) => sum.add(stage))
      .slice(1, 0, this.classes)
      .div(outputs.length);
    const found = this.select(this.stages[last].refine(outputs[last], size), scores, size);
    if (!this.maskHead) return found;
    return { ...found, masks: sigmoid(this.maskHead.forward(maps, found.boxes, found.classes)) };
  }

  /** Each term of the loss, by name. */
  losses(features: Features, targets: Targets, sampling: ProposalSampling): Record<string, Tensor> {
    const { maps, anchors, size } = features;
    const [perLevel, overall] = [sampling.proposalsPerLevel, sampling.proposals].map((count) => ({
      count,
      floor: 1,
    }));
    const proposals = propose(anchors, size, perLevel, overall);
    const { foreground, background } = sampleBoxes(
      proposals,
      targets,
      size,
      sampling,
      STAGE_OVERLAPS[0],
    );
    const losses: Record<string, Tensor> = proposalLosses(anchors, targets);
    const whole = (boxes: Tensor): Tensor => gather(boxes, nonZero(areWhole(boxes)));
    this.cascade(features, concat([foreground, background], 0), whole).forEach((outputs, index) => {
      for (const [name, loss] of Object.entries(this.stages[index].losses(outputs, targets))) {
        losses[this.stages.length > 1 ? `${name}${index + 1}` : name] = loss;
      }
    });
    if (this.maskHead) losses.mask = this.maskHead.loss(maps, foreground, targets);
    return losses;
  }

  /** Each stage reads the boxes of the one before, of which `keep` may drop some. */
  private cascade(
    { maps, size }: Features,
    proposals: Tensor,
    keep = (boxes: Tensor) => boxes,
  ): StageOutputs[] {
    let boxes = proposals;
    return this.stages.map((stage) => {
      const outputs = stage.forward(maps, boxes);
      boxes = keep(stage.refine(outputs, size).slice(1, 0, 1).reshape([boxes.shape[0], 4]));
      return outputs;
    });
  }

  /** Non-maximum suppression within each class. boxes: [count, classes or 1, 4], scores: [count, classes] */
  private select(boxes: Tensor, scores: Tensor, size: Tensor): Detections {
    const pairs = nonZero(greater(scores, LEAST_SCORE).reshape([-1]));
    const places = cast(pairs, 'float32');
    const likely = {
      boxes: gather(boxes.expand([scores.shape[0], this.classes, 4]).reshape([-1, 4]), pairs),
      scores: gather(scores.reshape([-1]), pairs),
      classes: places.sub(floor(places.add(0.5).div(this.classes)).mul(this.classes)),
    };
    // Each class is moved clear of the others, so one pass does them all.
    const offsets = likely.classes.mul(max(size, [0]).add(1)).reshape([pairs.shape[0], 1]);
    const kept = nonMaxSuppression(likely.boxes.add(offsets), likely.scores, OVERLAP, MOST_BOXES);
    const { detections, disjoint } = this.architecture;
    const [keptBoxes, keptScores] = [gather(likely.boxes, kept), gather(likely.scores, kept)];
    const final = disjoint ? demoteNested(keptBoxes, keptScores) : keptScores;
    const best = bestOf(final, detections);
    const rows = gather(best, nonZero(areWhole(gather(keptBoxes, best))));
    return {
      boxes: gather(keptBoxes, rows),
      scores: gather(final, rows),
      classes: gather(likely.classes, gather(kept, rows)),
    };
  }
}
