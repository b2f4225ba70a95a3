// Deep Residual Learning for Image Recognition (He et al., arXiv 1512.03385), less its classifier.
import type { Statistic } from '../../nn/backpropagation.js';
import { BatchNorm } from '../../nn/batch-norm.js';
import { Module } from '../../nn/module.js';
import { normal, Parameter } from '../../nn/parameter.js';
import { relu } from '../../tensor/ops/activation.js';
import { conv2d } from '../../tensor/ops/image.js';
import { overlappingMaxPool } from '../../tensor/ops/pooling.js';
import type { Tensor } from '../../tensor/tensor.js';

export const RESNET_KINDS = ['resnet18', 'resnet50'] as const;
export type ResNetKind = (typeof RESNET_KINDS)[number];

/** How many pixels lie along the side of one cell of the last map. */
export const RESNET_STRIDE = 32;
export const STEM_WIDTH = 64;

const LAYOUTS = {
  resnet18: { depths: [2, 2, 2, 2], kernels: [3, 3], expansion: 1 },
  resnet50: { depths: [3, 4, 6, 3], kernels: [1, 3, 1], expansion: 4 },
};

class NormedConvolution extends Module {
  readonly weight: Parameter;
  readonly norm: BatchNorm;

  constructor(
    inputs: number,
    outputs: number,
    kernel: number,
    private readonly stride: number,
  ) {
    super();
    const deviation = Math.sqrt(2 / (outputs * kernel * kernel));
    this.weight = new Parameter([outputs, inputs, kernel, kernel], normal(deviation));
    this.norm = new BatchNorm(outputs);
  }

  forward(x: Tensor): Tensor {
    const padding = Math.floor(this.weight.dims[2] / 2);
    return this.norm.forward(conv2d(x, this.weight, undefined, { stride: this.stride, padding }));
  }
}

class Block extends Module {
  readonly path: NormedConvolution[];
  readonly shortcut?: NormedConvolution;

  /** The first 3x3 convolution is the one that strides. */
  constructor(kind: ResNetKind, inputs: number, inner: number, stride: number) {
    super();
    const { kernels, expansion } = LAYOUTS[kind];
    const outputs = inner * expansion;
    const widths = [inputs, ...kernels.slice(1).map(() => inner), outputs];
    this.path = kernels.map((kernel, i) => {
      const step = i === kernels.indexOf(3) ? stride : 1;
      return new NormedConvolution(widths[i], widths[i + 1], kernel, step);
    });
    if (stride > 1 || inputs !== outputs) {
      this.shortcut = new NormedConvolution(inputs, outputs, 1, stride);
    }
  }

  forward(x: Tensor): Tensor {
    const residual = this.path.reduce((y, layer, i) => layer.forward(i > 0 ? relu(y) : y), x);
    return relu(residual.add(this.shortcut?.forward(x) ?? x));
  }
}

export class ResNet extends Module {
  readonly stem: NormedConvolution;
  readonly stages: Block[][];
  /** The channels of the last map. */
  readonly width: number;

  /** Every layer's width is in proportion to `stemWidth`. */
  constructor(kind: ResNetKind, stemWidth = STEM_WIDTH) {
    super();
    const { depths, expansion } = LAYOUTS[kind];
    this.stem = new NormedConvolution(3, stemWidth, 7, 2);
    let width = stemWidth;
    this.stages = depths.map((depth, stage) =>
      Array.from({ length: depth }, (_, index) => {
        const inner = stemWidth * 2 ** stage;
        const block = new Block(kind, width, inner, stage > 0 && index === 0 ? 2 : 1);
        width = inner * expansion;
        return block;
      }),
    );
    this.width = width;
  }

  /** pixels: [1, 3, height, width]. Returns [1, channels, height / 32, width / 32], rounded up. */
  forward(pixels: Tensor): Tensor {
    const pooled = overlappingMaxPool(relu(this.stem.forward(pixels)));
    return this.stages.flat().reduce((x, block) => block.forward(x), pooled);
  }

  /** How the pass that was last traced in training moves the norms' running values. */
  get statistics(): Statistic[] {
    return this.norms().flatMap((norm) => norm.statistics);
  }

  freezeNorms(): void {
    for (const norm of this.norms()) norm.freeze();
  }

  private norms(): BatchNorm[] {
    const layers = this.stages.flat().flatMap(({ path, shortcut }) => path.concat(shortcut ?? []));
    return [this.stem, ...layers].map(({ norm }) => norm);
  }
}
