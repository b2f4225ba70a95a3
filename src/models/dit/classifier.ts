import type { Trainable } from '../../nn/adamw.js';
import { LayerNorm, Linear } from '../../nn/layers.js';
import { Module } from '../../nn/module.js';
import { normal } from '../../nn/parameter.js';
import { pad } from '../../tensor/ops/layout.js';
import { minus } from '../../tensor/shape.js';
import { asTensor } from '../../tensor/sources.js';
import type { Tensor } from '../../tensor/tensor.js';
import type { DitArchitecture } from './architecture.js';
import { Dit } from './backbone.js';

export interface FineTuning {
  layerDecay: number;
  weightDecay: number;
  /** How many of the first blocks stay as they are. If any do, so do the embeddings. */
  frozenBlocks: number;
}

export class DitClassifier extends Module {
  readonly backbone: Dit;
  readonly norm: LayerNorm;
  readonly head: Linear;

  constructor(architecture: DitArchitecture, classes: number) {
    super();
    this.backbone = new Dit(architecture);
    this.norm = new LayerNorm(architecture.width, architecture.layerNormEpsilon);
    this.head = new Linear(architecture.width, classes, normal(0.02 * 0.001));
  }

  /** One vector a page: [batch, width] */
  features(pixels: Tensor): Tensor {
    const pooled = this.backbone.forward(pixels, { pool: (tokens) => this.pool(tokens) });
    return this.norm.forward(pooled.reshape([pixels.shape[0], this.backbone.architecture.width]));
  }

  /** The mean is a matrix product, which runs twenty times as fast as a reduction across rows. */
  private pool(tokens: Tensor): Tensor {
    const { architecture, firstPatch } = this.backbone;
    if (architecture.pooling === 'class') return tokens.slice(1, 0, 1);
    const ones = asTensor(1, tokens).expand([1, minus(tokens.shape[1], firstPatch)]);
    return pad(ones.div(ones.sum()), 1, firstPatch, 0).matmul(tokens);
  }

  /** Logits: [batch, classes] */
  forward(pixels: Tensor): Tensor {
    return this.head.forward(this.features(pixels));
  }

  /** Each layer learns `layerDecay` times as fast as the one above it. Only matrices decay. */
  trainables({ layerDecay, weightDecay, frozenBlocks }: FineTuning): Trainable[] {
    const { blocks, positions, classToken } = this.backbone;
    const top = blocks.length + 1;
    return [...this.parameters()].flatMap(([name, parameter]) => {
      const [part, member, index] = name.split('.');
      const layer = part !== 'backbone' ? top : member === 'blocks' ? Number(index) + 1 : 0;
      if (frozenBlocks > 0 && layer <= frozenBlocks) return [];
      const decays = parameter.rank > 1 && parameter !== positions && parameter !== classToken;
      const rateScale = layerDecay ** (top - layer);
      return [{ name, parameter, rateScale, weightDecay: decays ? weightDecay : 0 }];
    });
  }
}
