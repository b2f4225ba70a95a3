// DiT's image tokenizer, a discrete variational autoencoder (Ramesh et al., arXiv 2102.12092).
import type { Statistic } from '../../nn/backpropagation.js';
import { Module } from '../../nn/module.js';
import { filled, normal, Parameter, RunningValue } from '../../nn/parameter.js';
import { exp, log, softmax } from '../../tensor/ops/activation.js';
import { maximum } from '../../tensor/ops/arithmetic.js';
import { argMax, gather, scatterAdd, sizeAsFloat } from '../../tensor/ops/indexing.js';
import { asTensor } from '../../tensor/sources.js';
import type { Tensor } from '../../tensor/tensor.js';
import { channelsFirst } from '../rcnn/upsampling.js';
import type { DvaeArchitecture } from './architecture.js';
import { PatchCoders, StridedCoders, type Coders } from './coders.js';

const TINY = 1e-20;
/** Every code is to get this much of an even share of the cells. */
const LEAST_SHARE = 0.1;
/** How far the logit of an unused code rises in one run. */
const LIFT = 0.02;

export interface DvaeTraining {
  terms: Record<'reconstruction' | 'perplexity', Tensor>;
  statistics: Statistic[];
}

export class Dvae extends Module {
  readonly coders: Coders;
  readonly codebook: Parameter;
  /** Added to each code's logit. It rises while the code is starved, so no code stays dead. */
  readonly lifts: RunningValue;

  constructor(readonly architecture: DvaeArchitecture) {
    super();
    const { layout, codes, codeWidth } = architecture;
    this.coders = new (layout === 'strided' ? StridedCoders : PatchCoders)(architecture);
    this.codebook = new Parameter([codes, codeWidth], normal(1));
    this.lifts = new RunningValue([codes], filled(0));
  }

  /** pixels: [batch, channels, height, width]. Returns [batch, rows, columns, codes]. */
  logits(pixels: Tensor): Tensor {
    return this.coders.encode(pixels, this.codebook).add(this.lifts);
  }

  /** Each cell's code: [batch, rows, columns] */
  tokenize(pixels: Tensor): Tensor {
    return argMax(this.logits(pixels), -1);
  }

  /** The picture that `codes` stand for. */
  draw(codes: Tensor): Tensor {
    const vectors = gather(this.codebook, codes.reshape([-1]));
    const cells = vectors.reshape([...codes.shape, this.architecture.codeWidth]);
    return this.coders.decode(channelsFirst(cells));
  }

  /** How many cells have each code: [codes] */
  counts(codes: Tensor): Tensor {
    const all = codes.reshape([-1]);
    return scatterAdd(asTensor(1, this.lifts).expand(all.shape), all, this.lifts.shape, 0);
  }

  /** `draws` are uniform in [0, 1), in the shape of the logits. */
  losses(
    pixels: Tensor,
    draws: Tensor,
    temperature: Tensor,
    perplexityWeight: number,
  ): DvaeTraining {
    const { codes } = this.architecture;
    const logits = this.logits(pixels);
    const gumbel = log(log(draws.add(TINY)).mul(-1)).mul(-1);
    const choices = softmax(logits.add(gumbel).div(temperature));
    const errors = this.coders.decode(channelsFirst(choices.matmul(this.codebook))).sub(pixels);

    const chances = softmax(logits).reshape([-1, codes]);
    const cells = sizeAsFloat(chances.shape[0]);
    // The mean is a matrix product, which runs many times as fast as a reduction across rows.
    const shares = asTensor(1, cells).div(cells).expand([1, chances.shape[0]]).matmul(chances);
    const entropy = shares
      .mul(log(shares.add(TINY)))
      .sum()
      .mul(-1);

    const fed = this.counts(argMax(logits, -1))
      .mul(codes / LEAST_SHARE)
      .div(cells);
    return {
      terms: {
        reconstruction: errors.mul(errors).mean(),
        perplexity: exp(entropy).div(-codes).add(1).mul(perplexityWeight),
      },
      statistics: [{ stored: this.lifts, next: maximum(this.lifts.sub(fed.sub(1).mul(LIFT)), 0) }],
    };
  }
}
