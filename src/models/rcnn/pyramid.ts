// Feature Pyramid Networks for Object Detection (Lin et al., arXiv 1612.03144).
import type { Statistic } from '../../nn/backpropagation.js';
import { Conv2d } from '../../nn/layers.js';
import { Module } from '../../nn/module.js';
import { uniform, type Initializer } from '../../nn/parameter.js';
import { subsample, upsampleNearest } from '../../tensor/ops/image.js';
import type { Tensor } from '../../tensor/tensor.js';
import type { Dit } from '../dit/backbone.js';
import { LARGEST_STRIDE, stridesOf, type DetectorArchitecture } from './architecture.js';

/** What lies between a page and the pyramid. */
export interface Trunk extends Module {
  readonly backbone: Dit;
  /** The lateral maps, from the finest stride to 32: [1, pyramidWidth, height, width] each */
  forward(pixels: Tensor): Tensor[];
  /** The running values that the last training trace moves. */
  readonly statistics: Statistic[];
}

/** Keeps the variance of a layer that has no activation. */
export function xavier(inputs: number): Initializer {
  return uniform(Math.sqrt(3 / inputs));
}

export class Pyramid extends Module {
  readonly outputs: Conv2d[];
  private readonly levels: number;

  constructor(architecture: DetectorArchitecture) {
    super();
    const width = architecture.pyramidWidth;
    const strides = stridesOf(architecture);
    this.levels = strides.length;
    this.outputs = strides
      .filter((stride) => stride <= LARGEST_STRIDE)
      .map(() => new Conv2d(width, width, 3, { padding: 1 }, xavier(9 * width)));
  }

  /** One map for each level that has anchors, the finest first. */
  forward(laterals: readonly Tensor[]): Tensor[] {
    const merged = [...laterals];
    for (let level = merged.length - 2; level >= 0; level--) {
      merged[level] = merged[level].add(upsampleNearest(merged[level + 1]));
    }
    const maps = this.outputs.map((output, level) => output.forward(merged[level]));
    return maps.length < this.levels ? [...maps, subsample(maps[maps.length - 1])] : maps;
  }
}
