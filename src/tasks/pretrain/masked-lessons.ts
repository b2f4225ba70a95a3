// What masked image modelling is fed, and how it is scored.
import { blockMask } from '../../datasets/block-masks.js';
import type { Raster } from '../../documents/page.js';
import { resample } from '../../documents/resample.js';
import type { Box, Size } from '../../geometry/box.js';
import { CELL } from '../../models/dvae/architecture.js';
import { toPixels } from '../../models/preprocessing.js';
import type { MicroBatch } from '../../nn/backpropagation.js';
import { indexCrossEntropy } from '../../nn/losses.js';
import { floats } from '../../tensor/array.js';
import { cast, equal } from '../../tensor/ops/arithmetic.js';
import { argMax } from '../../tensor/ops/indexing.js';
import { Random } from '../../tensor/random.js';
import { input } from '../../tensor/sources.js';
import type { Tensor } from '../../tensor/tensor.js';
import { pixelsInput } from '../classify/inputs.js';
import { validationSession } from '../validation-session.js';
import type { MaskedModel } from './masked-model.js';
import type { Picture } from './pictures.js';
import type { Scorer, ScorerOptions } from './stream.js';
import { tokenizerPixels } from './tokenizer-model.js';

/** The size at which the tokenizer has one cell for each patch. */
function viewSize({ config: { architecture, preprocessing } }: MaskedModel): Size {
  const scale = CELL / architecture.patchSize;
  return { width: preprocessing.width * scale, height: preprocessing.height * scale };
}

/** Both are means over the hidden patches. */
export function maskedLoss(model: MaskedModel): Record<'loss' | 'hits', Tensor> {
  const { network, config } = model;
  const { width, height } = viewSize(model);
  const { logits, codes } = network.forward(
    pixelsInput(config.preprocessing),
    input('view', ['batch', config.tokenizer.channels, height, width]),
    input('mask', ['batch', (width * height) / CELL ** 2]),
  );
  return {
    loss: indexCrossEntropy(logits, codes),
    hits: cast(equal(argMax(logits, 1), codes), 'float32').mean(),
  };
}

/** A batch's loss is the mean over all its hidden patches, so those are what a part counts. */
export function maskedFeeds(
  crops: readonly [Raster, Box?][],
  model: MaskedModel,
  random: Random,
): MicroBatch {
  const [{ preprocessing }, size] = [model.config, viewSize(model)];
  const pages = crops.map(([page, crop]) =>
    resample(page, preprocessing, preprocessing.filter, crop),
  );
  const views = crops.map(([page, crop]) => resample(page, size, 'lanczos', crop));
  const hidden = crops.flatMap(() => [...blockMask(size.height / CELL, size.width / CELL, random)]);
  return {
    feeds: {
      pixels: toPixels(pages, preprocessing),
      view: tokenizerPixels(views, model.network.tokenizer),
      mask: floats([crops.length, hidden.length / crops.length], hidden),
    },
    samples: hidden.filter(Boolean).length,
  };
}

export function maskedScorer(model: MaskedModel, options: ScorerOptions): Scorer<Picture> {
  const session = validationSession(maskedLoss(model), options);
  return {
    async score(pictures) {
      let [samples, patches, loss, hits] = [0, 0, 0, 0];
      for await (const { raster } of pictures) {
        const lesson = maskedFeeds([[raster]], model, new Random('score', samples++));
        const found = await session.run(lesson.feeds);
        patches += lesson.samples;
        loss += found.loss.data[0] * lesson.samples;
        hits += found.hits.data[0] * lesson.samples;
      }
      const scores = { likelihood: Math.exp(-loss / patches), codeAccuracy: hits / patches };
      return { samples, loss: loss / patches, scores };
    },
    close: () => session.close(),
  };
}
