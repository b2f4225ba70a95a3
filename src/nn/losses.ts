import { floats, type FloatArray } from '../tensor/array.js';
import { logSoftmax, softplus } from '../tensor/ops/activation.js';
import { fixed } from '../tensor/shape.js';
import type { Tensor } from '../tensor/tensor.js';

/** The mean over samples. `logits` and `targets`, which are probabilities: [samples, classes] */
export function crossEntropy(logits: Tensor, targets: Tensor, labelSmoothing = 0): Tensor {
  const smoothed = targets.mul(1 - labelSmoothing).add(labelSmoothing / fixed(logits.shape[1]));
  return smoothed.mul(logSoftmax(logits)).sum([1]).mean().mul(-1);
}

/** Targets that are certain of each sample's class: [samples, classes] */
export function oneHot(indices: readonly number[], classes: number): FloatArray {
  const targets = floats([indices.length, classes]);
  indices.forEach((index, row) => (targets.data[row * classes + index] = 1));
  return targets;
}

/** For each logit on its own, against a probability. */
export function binaryCrossEntropy(logits: Tensor, targets: Tensor): Tensor {
  return softplus(logits).sub(logits.mul(targets));
}
