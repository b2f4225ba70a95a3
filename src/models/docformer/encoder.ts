// DocFormer: End-to-End Transformer for Document Understanding (Appalaraju et al., arXiv 2106.11539).
import type { Statistic } from '../../nn/backpropagation.js';
import { Dropout } from '../../nn/dropout.js';
import { LayerNorm, Linear } from '../../nn/layers.js';
import { Module } from '../../nn/module.js';
import { filled, normal, Parameter } from '../../nn/parameter.js';
import { gather } from '../../tensor/ops/indexing.js';
import { transpose } from '../../tensor/ops/layout.js';
import type { Tensor } from '../../tensor/tensor.js';
import { ResNet, RESNET_STRIDE } from '../resnet/resnet.js';
import {
  DEVIATION,
  MOST_TOKENS,
  type DocFormerArchitecture,
  type VisionArchitecture,
} from './architecture.js';
import { GeometryBias } from './geometry-bias.js';
import type { DocFormerInputs } from './inputs.js';
import { DocFormerLayer, type Modality } from './layer.js';
import { RelativePositions } from './relative.js';
import { SpatialEmbedding } from './spatial.js';

export { isNewInWarmStart } from './naming.js';

class TextEmbeddings extends Module {
  readonly words: Parameter;
  readonly features?: Linear;
  readonly norm: LayerNorm;
  readonly spatial: SpatialEmbedding;
  readonly spatialNorm?: LayerNorm;
  readonly geometry?: GeometryBias;
  readonly dropout = new Dropout();
  private readonly addsPositions: boolean;

  constructor(architecture: DocFormerArchitecture) {
    super();
    const { width, heads, vocabulary, wordFeatures, layerNormEpsilon } = architecture;
    this.addsPositions = architecture.profile === 'warm';
    this.words = new Parameter([vocabulary, width], normal(DEVIATION));
    if (wordFeatures > 0) this.features = new Linear(wordFeatures, width, filled(0));
    this.norm = new LayerNorm(width, layerNormEpsilon);
    this.spatial = new SpatialEmbedding(architecture);
    if (architecture.spatialAttention) this.spatialNorm = new LayerNorm(width, layerNormEpsilon);
    if (architecture.geometryBias) this.geometry = new GeometryBias(heads);
  }

  forward({ tokens, spatialRows, geometryCells, features }: DocFormerInputs): Modality {
    const spatial = this.spatial.forward(spatialRows);
    let x = gather(this.words, tokens).reshape(spatial.shape);
    if (this.addsPositions) x = x.add(spatial);
    if (this.features && features) x = x.add(this.features.forward(features));
    return {
      features: this.dropout.forward(this.norm.forward(x)),
      spatial: this.spatialNorm?.forward(spatial),
      bias: geometryCells && this.geometry?.forward(geometryCells),
    };
  }
}

class VisualEmbeddings extends Module {
  readonly resnet: ResNet;
  /** The paper's 1x1 convolution. */
  readonly channels: Linear;
  /** Each token's features are its own mixture of all cells, the same on every page. */
  readonly grid: Linear;
  readonly norm: LayerNorm;
  readonly spatial?: SpatialEmbedding;
  readonly spatialNorm?: LayerNorm;

  constructor(architecture: DocFormerArchitecture, vision: VisionArchitecture) {
    super();
    const { width, layerNormEpsilon } = architecture;
    const [rows, columns] = [vision.height, vision.width].map((x) => Math.ceil(x / RESNET_STRIDE));
    this.resnet = new ResNet(vision.resnet, vision.stemWidth);
    this.channels = new Linear(this.resnet.width, width);
    this.grid = new Linear(rows * columns, MOST_TOKENS);
    this.norm = new LayerNorm(width, layerNormEpsilon);
    if (architecture.spatialAttention) {
      this.spatial = new SpatialEmbedding(architecture);
      this.spatialNorm = new LayerNorm(width, layerNormEpsilon);
    }
  }

  forward(pixels: Tensor, spatialRows: Tensor): Modality {
    const tokens = spatialRows.shape[1];
    const map = this.resnet.forward(pixels).reshape([this.resnet.width, -1]);
    const cells = this.channels.forward(transpose(map)); // [cells, width]
    const mixtures = transpose(this.grid.forward(transpose(cells))); // [MOST_TOKENS, width]
    const features = mixtures.slice(0, 0, tokens).reshape([1, tokens, cells.shape[1]]);
    return {
      features: this.norm.forward(features),
      spatial: this.spatial && this.spatialNorm?.forward(this.spatial.forward(spatialRows)),
    };
  }
}

/** A run reads one window of one page, with no padding, and so attention has no mask. */
export class DocFormer extends Module {
  readonly embeddings: TextEmbeddings;
  readonly vision?: VisualEmbeddings;
  readonly layers: DocFormerLayer[];

  constructor(readonly architecture: DocFormerArchitecture) {
    super();
    this.embeddings = new TextEmbeddings(architecture);
    if (architecture.vision) this.vision = new VisualEmbeddings(architecture, architecture.vision);
    this.layers = Array.from(
      { length: architecture.depth },
      () => new DocFormerLayer(architecture),
    );
  }

  /** Only the text features change from layer to layer. Returns [1, tokens, width]. */
  forward(inputs: DocFormerInputs): Tensor {
    const text = this.embeddings.forward(inputs);
    const image = inputs.pixels && this.vision?.forward(inputs.pixels, inputs.spatialRows);
    const positions = new RelativePositions(text.features.shape[1]);
    return this.layers.reduce(
      (features, layer) => layer.forward({ ...text, features }, image, positions),
      text.features,
    );
  }

  setDropout(hidden: number, attention: number): void {
    this.embeddings.dropout.rate = hidden;
    for (const layer of this.layers) layer.setDropout(hidden, attention);
  }

  /** How the pass that was last traced in training moves the running values of ResNet's norms. */
  get statistics(): Statistic[] {
    return this.vision?.resnet.statistics ?? [];
  }

  /** From now on, ResNet's norms use their running values in training too. */
  freezeVision(): void {
    this.vision?.resnet.freezeNorms();
  }
}
