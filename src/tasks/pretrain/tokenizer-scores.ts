import type { Raster } from '../../documents/page.js';
import { resample } from '../../documents/resample.js';
import { CELL } from '../../models/dvae/architecture.js';
import type { Dvae } from '../../models/dvae/dvae.js';
import type { FloatArray } from '../../tensor/array.js';
import { input } from '../../tensor/sources.js';
import { validationSession } from '../validation-session.js';
import type { Picture } from './pictures.js';
import type { Scorer, ScorerOptions } from './stream.js';
import { tokenizerPixels } from './tokenizer-model.js';
import { drawCodeUse, drawPairs } from './tokenizer-plots.js';

/** A page is scored whole, squeezed to the size that the paper trains at. */
const SIZE = { width: 224, height: 224 };
const PAGES_SHOWN = 8;

/** The page with as few pixels as it has codes, and enlarged again. */
function shrunk(page: Raster): Raster {
  const small = resample(page, { width: SIZE.width / CELL, height: SIZE.height / CELL }, 'lanczos');
  return resample(small, SIZE, 'lanczos');
}

/** On a scale where white is 1. */
function squaredError({ data: first }: FloatArray, { data: second }: FloatArray): number {
  return first.reduce((sum, x, at) => sum + ((x - second[at]) / 2) ** 2, 0) / first.length;
}

export function tokenizerScorer(network: Dvae, options: ScorerOptions): Scorer<Picture> {
  const { channels, codes: codeCount } = network.architecture;
  const codes = network.tokenize(input('pixels', [1, channels, SIZE.height, SIZE.width]));
  const outputs = { drawn: network.draw(codes), counts: network.counts(codes) };
  const session = validationSession(outputs, options);
  return {
    async score(pictures) {
      const counts = new Float64Array(codeCount);
      const pairs: [FloatArray, FloatArray][] = [];
      let [samples, error, shrinkingError] = [0, 0, 0];
      for await (const { raster } of pictures) {
        const page = resample(raster, SIZE, 'bilinear');
        const pixels = tokenizerPixels([page], network);
        const found = await session.run({ pixels });
        samples++;
        error += squaredError(found.drawn, pixels);
        shrinkingError += squaredError(tokenizerPixels([shrunk(page)], network), pixels);
        found.counts.data.forEach((count, code) => (counts[code] += count));
        if (pairs.length < PAGES_SHOWN) pairs.push([pixels, found.drawn]);
      }
      return {
        samples,
        // Training measures it from -1 to 1.
        loss: (4 * error) / samples,
        scores: {
          detail: 1 - error / Math.max(shrinkingError, 1e-12),
          codeUse: counts.filter(Boolean).length / codeCount,
        },
        pictures: async () =>
          new Map([
            ['reconstructions.png', await drawPairs(pairs)],
            ['codebook.png', await drawCodeUse(counts)],
          ]),
      };
    },
    close: () => session.close(),
  };
}
