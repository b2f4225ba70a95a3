// DiT: Self-supervised Pre-training for Document Image Transformer (Li et al., arXiv 2203.02378).
import { DropPath, LayerNorm, Linear } from '../../nn/layers.js';
import { Module } from '../../nn/module.js';
import { filled, normal, Parameter, uniform } from '../../nn/parameter.js';
import { floats } from '../../tensor/array.js';
import { gelu } from '../../tensor/ops/activation.js';
import { selfAttention } from '../../tensor/ops/attention.js';
import { resizeBicubic } from '../../tensor/ops/image.js';
import { concat } from '../../tensor/ops/layout.js';
import { linear } from '../../tensor/ops/matrix.js';
import { product, quotient, type Dim } from '../../tensor/shape.js';
import { constant } from '../../tensor/sources.js';
import type { Tensor } from '../../tensor/tensor.js';
import type { DitArchitecture } from './architecture.js';

const DEVIATION = 0.02;

/** A weighted mean of the tokens: [batch, tokens, width] to [batch, 1, width] */
type Pool = (tokens: Tensor) => Tensor;

interface Changes {
  /** Changes the patches' embeddings, before their positions are added. */
  alter?: (patches: Tensor) => Tensor;
  pool?: Pool;
}

class PatchEmbedding extends Module {
  readonly weight: Parameter;
  readonly bias: Parameter;

  constructor({ width, channels, patchSize }: DitArchitecture) {
    super();
    const initial = uniform(1 / Math.sqrt(channels * patchSize * patchSize));
    this.weight = new Parameter([width, channels, patchSize, patchSize], initial);
    this.bias = new Parameter([width], initial);
  }

  /** pixels: [batch, channels, rows · patch, columns · patch]. Returns [batch, patches, width]. */
  forward(pixels: Tensor, rows: Dim, columns: Dim): Tensor {
    const [width, channels, size] = this.weight.dims;
    const [batch] = pixels.shape;
    const patches = pixels
      .reshape([batch, channels, rows, size, columns, size])
      .permute([0, 2, 4, 1, 3, 5])
      .reshape([batch, product([rows, columns]), channels * size * size]);
    return linear(patches, this.weight.reshape([width, -1]), this.bias);
  }
}

export class Attention extends Module {
  readonly qkvWeight: Parameter;
  readonly queryBias: Parameter;
  readonly valueBias: Parameter;
  readonly projection: Linear;
  private readonly heads: number;

  constructor({ width, heads, headWidth }: DitArchitecture, outputDeviation: number) {
    super();
    const inner = heads * headWidth;
    this.heads = heads;
    this.qkvWeight = new Parameter([3 * inner, width], normal(DEVIATION));
    this.queryBias = new Parameter([inner], filled(0));
    this.valueBias = new Parameter([inner], filled(0));
    this.projection = new Linear(inner, width, normal(outputDeviation));
  }

  /** What the heads give, side by side: [batch, tokens, heads · headWidth] */
  hidden(x: Tensor): Tensor {
    // Keys have no bias: it would add the same to each score of a query, which softmax ignores.
    const keyBias = constant(floats(this.queryBias.dims));
    const bias = concat([this.queryBias, keyBias, this.valueBias], 0);
    return selfAttention(linear(x, this.qkvWeight, bias), this.heads);
  }

  forward(x: Tensor): Tensor {
    return this.projection.forward(this.hidden(x));
  }
}

export class Mlp extends Module {
  readonly fc1: Linear;
  readonly fc2: Linear;

  constructor({ width, mlpWidth }: DitArchitecture, outputDeviation: number) {
    super();
    this.fc1 = new Linear(width, mlpWidth, normal(DEVIATION));
    this.fc2 = new Linear(mlpWidth, width, normal(outputDeviation));
  }

  hidden(x: Tensor): Tensor {
    return gelu(this.fc1.forward(x));
  }

  forward(x: Tensor, pool: Pool): Tensor {
    return this.fc2.forward(pool(this.hidden(x)));
  }
}

export class Block extends Module {
  readonly norm1: LayerNorm;
  readonly attention: Attention;
  gamma1?: Parameter;
  readonly norm2: LayerNorm;
  readonly mlp: Mlp;
  gamma2?: Parameter;
  readonly dropPath = new DropPath();

  constructor(architecture: DitArchitecture, index: number) {
    super();
    const { width, layerNormEpsilon, layerScale } = architecture;
    const outputDeviation = DEVIATION / Math.sqrt(2 * (index + 1));
    this.norm1 = new LayerNorm(width, layerNormEpsilon);
    this.attention = new Attention(architecture, outputDeviation);
    this.norm2 = new LayerNorm(width, layerNormEpsilon);
    this.mlp = new Mlp(architecture, outputDeviation);
    if (layerScale !== null) {
      this.gamma1 = new Parameter([width], filled(layerScale));
      this.gamma2 = new Parameter([width], filled(layerScale));
    }
  }

  /**
   * One pre-norm block with layer scale. x: [batch, tokens, width]. A mean commutes with the last
   * linear layer, so with `pool` that layer maps one token and not all.
   */
  forward(x: Tensor, pool: Pool = (tokens) => tokens): Tensor {
    x = x.add(this.branch(this.attention.forward(this.norm1.forward(x)), this.gamma1));
    return pool(x).add(this.branch(this.mlp.forward(this.norm2.forward(x), pool), this.gamma2));
  }

  /** Moves each γ into the layer before it, for inference. The block computes the same, sooner. */
  foldLayerScale(): void {
    if (this.gamma1) this.attention.projection.scaleOutputs(this.gamma1.value.data);
    if (this.gamma2) this.mlp.fc2.scaleOutputs(this.gamma2.value.data);
    this.gamma1 = this.gamma2 = undefined;
  }

  private branch(x: Tensor, gamma?: Tensor): Tensor {
    return this.dropPath.forward(gamma ? x.mul(gamma) : x);
  }
}

export class Dit extends Module {
  readonly patchEmbedding: PatchEmbedding;
  readonly classToken?: Parameter;
  readonly positions: Parameter;
  readonly blocks: Block[];

  constructor(readonly architecture: DitArchitecture) {
    super();
    const { width, depth, grid, classToken } = architecture;
    this.patchEmbedding = new PatchEmbedding(architecture);
    if (classToken) this.classToken = new Parameter([1, 1, width], normal(DEVIATION));
    this.positions = new Parameter([1, this.firstPatch + grid * grid, width], normal(DEVIATION));
    this.blocks = Array.from({ length: depth }, (_, index) => new Block(architecture, index));
  }

  /** Where the patches start among the tokens. */
  get firstPatch(): number {
    return this.classToken ? 1 : 0;
  }

  /** pixels: [batch, channels, height, width], in whole patches. Returns [batch, tokens, width]. */
  embed(pixels: Tensor, alter: Changes['alter'] = (patches) => patches): Tensor {
    const { width, grid, patchSize } = this.architecture;
    const [rows, columns] = pixels.shape.slice(2).map((size) => quotient(size, patchSize));
    const table = this.positions.slice(1, this.firstPatch).reshape([grid, grid, width]);
    const positions = resizeBicubic(table, rows, columns).reshape([1, -1, width]);
    const patches = alter(this.patchEmbedding.forward(pixels, rows, columns)).add(positions);
    if (!this.classToken) return patches;
    const first = this.classToken.add(this.positions.slice(1, 0, 1));
    return concat([first.expand([pixels.shape[0], 1, width]), patches], 1);
  }

  /** The last block's output, with no norm: [batch, tokens, width], or pooled. */
  forward(pixels: Tensor, { alter, pool }: Changes = {}): Tensor {
    const last = this.blocks.at(-1);
    return this.blocks.reduce(
      (x, block) => block.forward(x, block === last ? pool : undefined),
      this.embed(pixels, alter),
    );
  }

  /** Drop path rises from none in the first block to `rate` in the last. Frozen blocks get none. */
  setDropPath(rate: number, frozenBlocks = 0): void {
    const last = Math.max(this.blocks.length - 1, 1);
    this.blocks.forEach((block, index) => {
      block.dropPath.rate = index < frozenBlocks ? 0 : (rate * index) / last;
    });
  }
}
