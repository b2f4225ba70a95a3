import { floats, type FloatArray } from '../tensor/array.js';
import { abs, exp, log, logSoftmax, relu, softplus } from '../tensor/ops/activation.js';
import { cast } from '../tensor/ops/arithmetic.js';
import { gather, range } from '../tensor/ops/indexing.js';
import { max } from '../tensor/ops/reduction.js';
import { fixed } from '../tensor/shape.js';
import type { Tensor } from '../tensor/tensor.js';

/** The mean over samples. `logits` and `targets`, which are probabilities: [samples, classes] */
export function crossEntropy(logits: Tensor, targets: Tensor, labelSmoothing = 0): Tensor {
  const smoothed = targets.mul(1 - labelSmoothing).add(labelSmoothing / fixed(logits.shape[1]));
  return smoothed.mul(logSoftmax(logits)).sum([1]).mean().mul(-1);
}

/** The mean over samples. `logits`: [samples, classes]. `classes` are indices: [samples] */
export function indexCrossEntropy(logits: Tensor, classes: Tensor): Tensor {
  const [samples, count] = logits.shape;
  const starts = cast(range(samples), 'int64').mul(fixed(count));
  return gather(logSoftmax(logits).reshape([-1]), starts.add(classes))
    .mean()
    .mul(-1);
}

/** Half the square of an error below 1, and from there on its size less a half. */
export function smoothL1(errors: Tensor): Tensor {
  const beyond = relu(abs(errors).sub(1));
  return errors.mul(errors).sub(beyond.mul(beyond)).mul(0.5);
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

/**
 * For each row, minus the log of the probability that it is any of its `allowed` classes, which are
 * 1 where the others are 0. With one allowed, that is its cross-entropy. Returns [samples, 1].
 */
export function allowedCrossEntropy(logits: Tensor, allowed: Tensor): Tensor {
  const logs = logSoftmax(logits).add(allowed.sub(1).mul(1e30));
  const peaks = max(logs, [1], true);
  return log(exp(logs.sub(peaks)).sum([1], true))
    .add(peaks)
    .mul(-1);
}

export function totalOf(terms: Readonly<Record<string, Tensor>>): Tensor {
  return Object.values(terms).reduce((sum, term) => sum.add(term));
}
