// DiT as a detector's trunk: four of its blocks, resampled to four strides.
import type { Statistic } from '../../nn/backpropagation.js';
import { BatchNorm } from '../../nn/batch-norm.js';
import { Conv2d } from '../../nn/layers.js';
import { Module } from '../../nn/module.js';
import { uniform } from '../../nn/parameter.js';
import { gelu } from '../../tensor/ops/activation.js';
import { maxPool } from '../../tensor/ops/image.js';
import { quotient } from '../../tensor/shape.js';
import type { Tensor } from '../../tensor/tensor.js';
import { Dit } from '../dit/backbone.js';
import type { DetectorArchitecture } from './architecture.js';
import { xavier, type Trunk } from './pyramid.js';
import { channelsFirst, Upsampling } from './upsampling.js';

export class AdaptedDit extends Module implements Trunk {
  readonly backbone: Dit;
  readonly halfway: Upsampling;
  readonly norm: BatchNorm;
  readonly toStride4: Upsampling;
  readonly toStride8: Upsampling;
  readonly laterals: Conv2d[];

  constructor(
    private readonly architecture: DetectorArchitecture,
    private readonly taps: readonly number[],
  ) {
    super();
    const { width } = architecture.backbone;
    const upsampling = (): Upsampling => new Upsampling(width, uniform(1 / Math.sqrt(4 * width)));
    this.backbone = new Dit(architecture.backbone);
    this.halfway = upsampling();
    this.norm = new BatchNorm(width);
    this.toStride4 = upsampling();
    this.toStride8 = upsampling();
    this.laterals = taps.map(
      () => new Conv2d(width, architecture.pyramidWidth, 1, {}, xavier(width)),
    );
  }

  get statistics(): Statistic[] {
    return this.norm.statistics;
  }

  /** The patch tokens after each tapped block: [1, rows, columns, width] each */
  tapped(pixels: Tensor): Tensor[] {
    const { blocks, firstPatch, architecture } = this.backbone;
    const [rows, columns] = pixels.shape
      .slice(2)
      .map((size) => quotient(size, architecture.patchSize));
    let x = this.backbone.embed(pixels);
    const outputs = blocks.map((block) => (x = block.forward(x)));
    return this.taps.map((tap) =>
      outputs[tap].slice(1, firstPatch).reshape([1, rows, columns, architecture.width]),
    );
  }

  forward(pixels: Tensor): Tensor[] {
    const [first, second, third, fourth] = this.tapped(pixels);
    const doubled = this.halfway.forward(first);
    const normalised = this.norm.forward(doubled.reshape([-1, doubled.shape[3]]));
    const maps = [
      channelsFirst(
        this.toStride4.forward(gelu(normalised).reshape(doubled.shape), this.laterals[0]),
      ),
      channelsFirst(this.toStride8.forward(second, this.laterals[1])),
      this.laterals[2].forward(channelsFirst(third)),
      this.laterals[3].forward(maxPool(channelsFirst(fourth))),
    ];
    return maps.slice(Math.log2(this.architecture.finestStride / 4));
  }
}
