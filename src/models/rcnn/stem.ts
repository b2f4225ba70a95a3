// A trunk for a CPU: residual convolutions down to stride 32, and a small DiT over their last map.
import type { Statistic } from '../../nn/backpropagation.js';
import { Conv2d, LayerNorm } from '../../nn/layers.js';
import { Module } from '../../nn/module.js';
import { filled } from '../../nn/parameter.js';
import { relu } from '../../tensor/ops/activation.js';
import { quotient } from '../../tensor/shape.js';
import type { Tensor } from '../../tensor/tensor.js';
import { Dit } from '../dit/backbone.js';
import type { DetectorArchitecture } from './architecture.js';
import { xavier, type Trunk } from './pyramid.js';
import { channelsFirst } from './upsampling.js';

const PATCH = 4;

/** It starts as the identity, and so needs no norm. */
class ResidualBlock extends Module {
  readonly first: Conv2d;
  readonly second: Conv2d;

  constructor(width: number) {
    super();
    this.first = new Conv2d(width, width, 3, { padding: 1 });
    this.second = new Conv2d(width, width, 3, { padding: 1 }, filled(0));
  }

  forward(x: Tensor): Tensor {
    return relu(x.add(this.second.forward(relu(this.first.forward(x)))));
  }
}

class Stage extends Module {
  readonly entry: Conv2d;
  readonly blocks: ResidualBlock[];

  constructor(inputs: number, width: number, blocks: number, stride: number) {
    super();
    this.entry = new Conv2d(inputs, width, 3, { stride, padding: 1 });
    this.blocks = Array.from({ length: blocks }, () => new ResidualBlock(width));
  }

  forward(x: Tensor): Tensor {
    return this.blocks.reduce((y, block) => block.forward(y), relu(this.entry.forward(x)));
  }
}

export class StemmedDit extends Module implements Trunk {
  readonly stages: Stage[];
  readonly backbone: Dit;
  readonly norm: LayerNorm;
  readonly laterals: Conv2d[];
  readonly statistics: Statistic[] = [];

  constructor(
    { backbone, pyramidWidth, finestStride }: DetectorArchitecture,
    stages: readonly { width: number; blocks: number }[],
  ) {
    super();
    this.stages = stages.map(({ width, blocks }, i) =>
      i === 0
        ? new Stage(PATCH * PATCH, width, blocks, 1)
        : new Stage(stages[i - 1].width, width, blocks, 2),
    );
    this.backbone = new Dit(backbone);
    this.norm = new LayerNorm(backbone.width, backbone.layerNormEpsilon);
    this.laterals = [...stages.slice(0, -1), backbone]
      .slice(Math.log2(finestStride / PATCH))
      .map(({ width }) => new Conv2d(width, pyramidWidth, 1, {}, xavier(width)));
  }

  forward(pixels: Tensor): Tensor[] {
    const [rows, columns] = pixels.shape.slice(2).map((size) => quotient(size, PATCH));
    // Each 4x4 patch becomes the 16 channels of one cell.
    let x = pixels
      .reshape([rows, PATCH, columns, PATCH])
      .permute([1, 3, 0, 2])
      .reshape([1, PATCH * PATCH, rows, columns]);
    const maps = this.stages.map((stage) => (x = stage.forward(x)));
    const tokens = this.norm.forward(this.backbone.forward(x));
    const coarsest = channelsFirst(tokens.reshape([1, x.shape[2], x.shape[3], tokens.shape[2]]));
    return [...maps.slice(0, -1), coarsest]
      .slice(-this.laterals.length)
      .map((map, level) => this.laterals[level].forward(map));
  }
}
