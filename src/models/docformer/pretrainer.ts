// DocFormer's three pre-training tasks, from one forward pass.
import { Conv2d, LayerNorm, Linear } from '../../nn/layers.js';
import { Module } from '../../nn/module.js';
import { filled, Parameter } from '../../nn/parameter.js';
import { gelu, relu } from '../../tensor/ops/activation.js';
import { upsampleNearest } from '../../tensor/ops/image.js';
import { gather } from '../../tensor/ops/indexing.js';
import { transpose } from '../../tensor/ops/layout.js';
import { linear } from '../../tensor/ops/matrix.js';
import type { Tensor } from '../../tensor/tensor.js';
import { RESNET_STRIDE } from '../resnet/resnet.js';
import {
  MOST_TOKENS,
  type DocFormerArchitecture,
  type VisionArchitecture,
} from './architecture.js';
import type { DocFormer } from './encoder.js';
import type { DocFormerInputs } from './inputs.js';

const DECODER_WIDTH = 256;
const DECODER_STAGES = Math.log2(RESNET_STRIDE);

/** Multi-modal masked language modelling. Its last layer is the word table. */
class WordHead extends Module {
  readonly dense: Linear;
  readonly norm: LayerNorm;
  readonly bias: Parameter;

  constructor({ width, vocabulary, layerNormEpsilon }: DocFormerArchitecture) {
    super();
    this.dense = new Linear(width, width);
    this.norm = new LayerNorm(width, layerNormEpsilon);
    this.bias = new Parameter([vocabulary], filled(0));
  }

  forward(tokens: Tensor, table: Tensor): Tensor {
    return linear(this.norm.forward(gelu(this.dense.forward(tokens))), table, this.bias);
  }
}

/** Learn To Reconstruct: the visual branch's way in, backwards. Under a narrow encoder it is narrow too. */
class ImageDecoder extends Module {
  readonly grid: Linear;
  readonly channels: Linear;
  readonly stages: Conv2d[];
  private readonly cells: number[];

  constructor(
    width: number,
    private readonly size: VisionArchitecture,
  ) {
    super();
    const first = Math.min(DECODER_WIDTH, Math.ceil(width / 2));
    const widthAt = (stage: number): number =>
      stage === DECODER_STAGES ? 3 : Math.ceil(first / 2 ** stage);
    this.cells = [size.height, size.width].map((side) => Math.ceil(side / RESNET_STRIDE));
    this.grid = new Linear(MOST_TOKENS, this.cells[0] * this.cells[1]);
    this.channels = new Linear(width, first);
    this.stages = Array.from(
      { length: DECODER_STAGES },
      (_, stage) => new Conv2d(widthAt(stage), widthAt(stage + 1), 3, { padding: 1 }),
    );
  }

  /** tokens: [tokens, width]. Returns [1, 3, height, width]. */
  forward(tokens: Tensor): Tensor {
    const { grid, size } = this;
    // Padding would be rows of zeros, which add nothing.
    const mixtures = linear(transpose(tokens), grid.weight.slice(1, 0, tokens.shape[0]), grid.bias);
    const map = transpose(this.channels.forward(transpose(mixtures))).reshape([
      1,
      -1,
      ...this.cells,
    ]);
    return this.stages
      .reduce((x, stage) => stage.forward(upsampleNearest(relu(x))), map)
      .slice(2, 0, size.height)
      .slice(3, 0, size.width);
  }
}

class PretrainingHeads extends Module {
  readonly words: WordHead;
  readonly image?: ImageDecoder;
  /** Text Describes Image. */
  readonly match?: Linear;

  constructor(architecture: DocFormerArchitecture) {
    super();
    const { width, vision } = architecture;
    this.words = new WordHead(architecture);
    if (vision) [this.image, this.match] = [new ImageDecoder(width, vision), new Linear(width, 1)];
  }
}

export interface Predictions {
  /** The logits of the asked tokens: [asked, vocabulary] */
  words: Tensor;
  /** A model that sees also gives the picture, and the logit that it is the words' own: [1, 1] */
  image?: Tensor;
  match?: Tensor;
}

export class DocFormerPretrainer extends Module {
  readonly head: PretrainingHeads;

  constructor(readonly encoder: DocFormer) {
    super();
    this.head = new PretrainingHeads(encoder.architecture);
  }

  /** `asked` holds the places of the tokens to predict. */
  forward(inputs: DocFormerInputs, asked: Tensor): Predictions {
    const { encoder, head } = this;
    const tokens = encoder
      .forward(inputs)
      .reshape([inputs.tokens.shape[0], encoder.architecture.width]);
    return {
      words: head.words.forward(gather(tokens, asked), encoder.embeddings.words),
      image: head.image?.forward(tokens),
      match: head.match?.forward(tokens.slice(0, 0, 1)),
    };
  }
}
