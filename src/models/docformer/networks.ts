// DocFormer under each of its heads.
import { Linear } from '../../nn/layers.js';
import { Module } from '../../nn/module.js';
import type { Tensor } from '../../tensor/tensor.js';
import type { DocFormer } from './encoder.js';
import { EntityHead, wordInputs, type EntityHeadShape, type EntityLogits } from './entity-head.js';
import { docFormerInputs } from './inputs.js';

export class EntityExtractor extends Module {
  readonly head: EntityHead;

  constructor(
    readonly encoder: DocFormer,
    shape: EntityHeadShape,
  ) {
    super();
    this.head = new EntityHead(encoder.architecture.width, shape);
  }

  /** The logits of one window, traced on named inputs. */
  trace(): EntityLogits {
    return this.head.forward(
      this.encoder.forward(docFormerInputs(this.encoder.architecture)),
      wordInputs(),
    );
  }
}

export class TextClassifier extends Module {
  readonly head: Linear;

  constructor(
    readonly encoder: DocFormer,
    classes: number,
  ) {
    super();
    this.head = new Linear(encoder.architecture.width, classes);
  }

  /** The logits of one window's `[CLS]`, traced on named inputs: [1, classes] */
  trace(): Tensor {
    const tokens = this.encoder.forward(docFormerInputs(this.encoder.architecture));
    return this.head.forward(tokens.slice(1, 0, 1).reshape([1, this.encoder.architecture.width]));
  }
}
