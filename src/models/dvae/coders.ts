// The two ends of a tokenizer: from pixels to each cell's logits, and from its code's vector back.
import { Conv2d, Linear } from '../../nn/layers.js';
import { Module } from '../../nn/module.js';
import { filled, normal, Parameter, type Initializer } from '../../nn/parameter.js';
import { relu } from '../../tensor/ops/activation.js';
import { convTranspose2d } from '../../tensor/ops/image.js';
import { linear } from '../../tensor/ops/matrix.js';
import { product, quotient } from '../../tensor/shape.js';
import type { Tensor } from '../../tensor/tensor.js';
import { channelsLast } from '../rcnn/upsampling.js';
import { CELL, type DvaeArchitecture } from './architecture.js';

const STAGES = Math.log2(CELL);
/** A cell's logit for a code falls by this for each unit of their squared distance. */
const SHARPNESS = 10;

export interface Coders extends Module {
  /** pixels: [batch, channels, height, width]. Returns [batch, rows, columns, codes]. */
  encode(pixels: Tensor, codebook: Tensor): Tensor;
  /** vectors: [batch, codeWidth, rows, columns]. Returns pixels. */
  decode(vectors: Tensor): Tensor;
}

/** It starts as the identity, and so needs no norm. */
class ResidualBlock extends Module {
  readonly first: Conv2d;
  readonly second: Conv2d;
  readonly last: Conv2d;

  constructor(width: number, inner = width) {
    super();
    this.first = new Conv2d(width, inner, 3, { padding: 1 });
    this.second = new Conv2d(inner, inner, 3, { padding: 1 });
    this.last = new Conv2d(inner, width, 1, {}, filled(0));
  }

  forward(x: Tensor): Tensor {
    return x.add(this.last.forward(relu(this.second.forward(relu(this.first.forward(x))))));
  }
}

class TransposedConv2d extends Module {
  readonly weight: Parameter;
  readonly bias: Parameter;

  constructor(inputs: number, outputs: number, weights: Initializer) {
    super();
    this.weight = new Parameter([inputs, outputs, 4, 4], weights);
    this.bias = new Parameter([outputs], filled(0));
  }

  forward(x: Tensor): Tensor {
    return convTranspose2d(x, this.weight, this.bias);
  }
}

/** Halves or doubles each side. */
class Stage extends Module {
  readonly block: ResidualBlock;

  constructor(
    readonly entry: Conv2d | TransposedConv2d,
    width: number,
  ) {
    super();
    this.block = new ResidualBlock(width);
  }

  forward(x: Tensor): Tensor {
    return this.block.forward(relu(this.entry.forward(x)));
  }
}

export class StridedCoders extends Module implements Coders {
  readonly encoder: Stage[];
  readonly logits: Linear;
  readonly decoder: Stage[];
  readonly pixels: Conv2d;

  constructor({ channels, width, codes, codeWidth }: DvaeArchitecture) {
    super();
    const stages = (first: number, entry: (inputs: number) => Stage['entry']): Stage[] =>
      Array.from({ length: STAGES }, (_, i) => new Stage(entry(i === 0 ? first : width), width));
    this.encoder = stages(channels, (n) => new Conv2d(n, width, 4, { stride: 2, padding: 1 }));
    this.logits = new Linear(width, codes, normal(1 / Math.sqrt(width)));
    this.decoder = stages(
      codeWidth,
      (n) => new TransposedConv2d(n, width, normal((2 * n) ** -0.5)),
    );
    this.pixels = new Conv2d(width, channels, 1, {}, normal(0.02));
  }

  encode(pixels: Tensor): Tensor {
    const cells = this.encoder.reduce((x, stage) => stage.forward(x), pixels);
    return this.logits.forward(channelsLast(cells));
  }

  decode(vectors: Tensor): Tensor {
    return this.pixels.forward(this.decoder.reduce((x, stage) => stage.forward(x), vectors));
  }
}

/** Each cell's pixels as the channels of one place: [batch, channels · 64, rows, columns] */
export function cellsOf(pixels: Tensor): Tensor {
  const [batch, channels] = pixels.shape;
  const [rows, columns] = pixels.shape.slice(2).map((size) => quotient(size, CELL));
  return pixels
    .reshape([batch, channels, rows, CELL, columns, CELL])
    .permute([0, 1, 3, 5, 2, 4])
    .reshape([batch, product([channels, CELL * CELL]), rows, columns]);
}

/** A code is a small picture, and the nearer to a cell, the likelier. So it starts as k-means does. */
export class PatchCoders extends Module implements Coders {
  readonly encoder: ResidualBlock;
  readonly decoder: ResidualBlock;

  constructor({ width, codeWidth }: DvaeArchitecture) {
    super();
    this.encoder = new ResidualBlock(codeWidth, width);
    this.decoder = new ResidualBlock(codeWidth, width);
  }

  encode(pixels: Tensor, codebook: Tensor): Tensor {
    const cells = channelsLast(this.encoder.forward(cellsOf(pixels)));
    // The cell's own squared length is the same for every code, and softmax ignores it.
    const lengths = codebook.mul(codebook).sum([1]);
    return linear(cells, codebook.mul(2 * SHARPNESS), lengths.mul(-SHARPNESS));
  }

  decode(vectors: Tensor): Tensor {
    const [batch, width, rows, columns] = vectors.shape;
    const channels = quotient(width, CELL * CELL);
    return this.decoder
      .forward(vectors)
      .reshape([batch, channels, CELL, CELL, rows, columns])
      .permute([0, 1, 4, 2, 5, 3])
      .reshape([batch, channels, product([rows, CELL]), product([columns, CELL])]);
  }
}
