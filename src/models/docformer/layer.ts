// A layer of multi-modal self-attention (Figure 7), inside BERT's post-norm block.
import { Dropout } from '../../nn/dropout.js';
import { LayerNorm, Linear } from '../../nn/layers.js';
import { Module } from '../../nn/module.js';
import { normal, Parameter } from '../../nn/parameter.js';
import { gelu } from '../../tensor/ops/activation.js';
import { biasedAttention } from '../../tensor/ops/biased-attention.js';
import { concat } from '../../tensor/ops/layout.js';
import { fixed } from '../../tensor/shape.js';
import type { Tensor } from '../../tensor/tensor.js';
import { DEVIATION, type DocFormerArchitecture } from './architecture.js';
import { RELATIVE_ROWS, type RelativePositions } from './relative.js';

/** What one branch reads. `features` and `spatial`: [1, tokens, width] */
export interface Modality {
  features: Tensor;
  spatial?: Tensor;
  /** Added to the scores: [1, heads, tokens, tokens] */
  bias?: Tensor;
}

/** One modality's self-attention, with the weights that are its own. */
class Branch extends Module {
  readonly qkv: Linear;
  readonly relative?: Parameter;
  readonly dropout = new Dropout();
  private readonly heads: number;
  private readonly headWidth: number;

  constructor({ width, heads, spatialAttention }: DocFormerArchitecture) {
    super();
    this.heads = heads;
    this.headWidth = width / heads;
    this.qkv = new Linear(width, 3 * width);
    if (spatialAttention) {
      this.relative = new Parameter([RELATIVE_ROWS, this.headWidth], normal(DEVIATION));
    }
  }

  /** Equations 6 and 7. Returns the heads side by side: [1, tokens, width] */
  forward(
    { features, spatial, bias }: Modality,
    spatialQk: Linear | undefined,
    positions: RelativePositions,
  ): Tensor {
    const tokens = features.shape[1];
    const scale = 1 / Math.sqrt(this.headWidth);
    const [q, k, v] = this.split(this.qkv.forward(features));
    // The heads share one mask: drawing one for each would take longer than attention does.
    const mask = this.dropout.mask([tokens, tokens]);
    if (!spatial || !spatialQk || !this.relative) {
      return biasedAttention(q.mul(scale), k, v, { bias, mask });
    }

    const [qs, ks] = this.split(spatialQk.forward(spatial));
    const relative = positions.scores(q, k, this.relative);
    // Those scores lack (qᵢ + kⱼ) · a₀. Softmax ignores the first part, and the query takes the other.
    const query = q.mul(scale).add(this.relative.slice(0, 0, 1));
    // Side by side, the key-query term and the spatial term are one product.
    return biasedAttention(concat([query, qs.mul(scale)], 3), concat([k, ks], 3), v, {
      bias: bias ? relative.add(bias) : relative,
      mask,
    });
  }

  /** [1, tokens, parts · width] to parts of [1, tokens, heads, headWidth] */
  private split(joined: Tensor): Tensor[] {
    const { heads, headWidth } = this;
    const width = heads * headWidth;
    return Array.from({ length: fixed(joined.shape[2]) / width }, (_, i) =>
      joined.slice(2, i * width, (i + 1) * width).reshape([1, joined.shape[1], heads, headWidth]),
    );
  }
}

export class DocFormerLayer extends Module {
  readonly text: Branch;
  readonly visual?: Branch;
  /** The spatial queries and keys, which are the only weights that both branches use. */
  readonly spatialQk?: Linear;
  readonly projection: Linear;
  readonly norm1: LayerNorm;
  readonly fc1: Linear;
  readonly fc2: Linear;
  readonly norm2: LayerNorm;
  private readonly dropout = new Dropout();

  constructor(architecture: DocFormerArchitecture) {
    super();
    const { width, mlpWidth, layerNormEpsilon, spatialAttention, vision } = architecture;
    this.text = new Branch(architecture);
    if (vision) this.visual = new Branch(architecture);
    if (spatialAttention) this.spatialQk = new Linear(width, 2 * width);
    this.projection = new Linear(width, width);
    this.norm1 = new LayerNorm(width, layerNormEpsilon);
    this.fc1 = new Linear(width, mlpWidth);
    this.fc2 = new Linear(mlpWidth, width);
    this.norm2 = new LayerNorm(width, layerNormEpsilon);
  }

  /** The next layer's text features: [1, tokens, width] */
  forward(text: Modality, image: Modality | undefined, positions: RelativePositions): Tensor {
    const read = this.text.forward(text, this.spatialQk, positions);
    const seen = image && this.visual?.forward(image, this.spatialQk, positions);
    const attended = this.projection.forward(seen ? read.add(seen) : read);
    const x = this.norm1.forward(text.features.add(this.dropout.forward(attended)));
    const mapped = this.fc2.forward(gelu(this.fc1.forward(x)));
    return this.norm2.forward(x.add(this.dropout.forward(mapped)));
  }

  setDropout(hidden: number, attention: number): void {
    this.dropout.rate = hidden;
    this.text.dropout.rate = attention;
    if (this.visual) this.visual.dropout.rate = attention;
  }
}
