// Masked image modelling: DiT predicts a frozen tokenizer's codes for the patches that it cannot see.
import { LayerNorm, Linear } from '../../nn/layers.js';
import { Module } from '../../nn/module.js';
import { normal, Parameter } from '../../nn/parameter.js';
import { gather, nonZero } from '../../tensor/ops/indexing.js';
import type { Tensor } from '../../tensor/tensor.js';
import type { Dvae } from '../dvae/dvae.js';
import type { DitArchitecture } from './architecture.js';
import { Dit } from './backbone.js';

export class MaskedDit extends Module {
  readonly backbone: Dit;
  readonly maskToken: Parameter;
  readonly norm: LayerNorm;
  readonly head: Linear;

  constructor(
    architecture: DitArchitecture,
    readonly tokenizer: Dvae,
  ) {
    super();
    const { width, layerNormEpsilon } = architecture;
    this.backbone = new Dit(architecture);
    this.maskToken = new Parameter([1, 1, width], normal(0.02));
    this.norm = new LayerNorm(width, layerNormEpsilon);
    this.head = new Linear(width, tokenizer.architecture.codes);
  }

  /**
   * `view` is the same picture as `pixels`, with one of the tokenizer's cells for each patch. `mask` is 1
   * for a hidden patch: [batch, patches]. Returns their logits, [hidden, codes], and their true codes.
   */
  forward(pixels: Tensor, view: Tensor, mask: Tensor): { logits: Tensor; codes: Tensor } {
    const { backbone } = this;
    const hidden = mask.reshape([...mask.shape, 1]);
    const hide = (patches: Tensor): Tensor =>
      patches.sub(patches.mul(hidden)).add(this.maskToken.mul(hidden));
    const patches = backbone
      .forward(pixels, { alter: hide })
      .slice(1, backbone.firstPatch)
      .reshape([-1, backbone.architecture.width]);
    const places = nonZero(mask.reshape([-1]));
    return {
      logits: this.head.forward(this.norm.forward(gather(patches, places))),
      codes: gather(this.tokenizer.tokenize(view).reshape([-1]), places),
    };
  }
}
