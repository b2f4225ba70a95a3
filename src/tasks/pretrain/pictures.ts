// What the tokenizer and DiT are shown of a page.
import type { CorpusOptions } from '../../datasets/corpus/pages.js';
import { randomResizedCrop } from '../../datasets/paper-augmentation.js';
import { randomCrop } from '../../datasets/scan-augmentation.js';
import { toGrey } from '../../documents/grey.js';
import type { Raster } from '../../documents/page.js';
import { resample } from '../../documents/resample.js';
import { fitSides, type Box } from '../../geometry/box.js';
import type { Random } from '../../tensor/random.js';
import type { RecipeName } from '../job.js';
import { READING_SIDE } from '../upright-page.js';
import { CorpusReader, isBlank } from './corpus-reader.js';

/** The paper's smallest crops need a page's full detail, and ours only twice the network's size. */
const KEPT_SIDES = { cpu: 448, paper: READING_SIDE };

export interface Picture {
  raster: Raster;
}

export function pictureReader(
  channels: number,
  recipe: RecipeName,
  options: CorpusOptions,
): CorpusReader<Picture> {
  const side = KEPT_SIDES[recipe];
  return new CorpusReader(async (upright) => {
    const whole = await upright.render();
    const page = channels === 1 ? toGrey(whole) : whole;
    const isSmall = Math.max(page.width, page.height) <= side;
    const raster = isSmall
      ? page
      : resample(page, fitSides(page, { shortSide: side, longSide: side }), 'bilinear');
    return isBlank(raster) ? undefined : { raster };
  }, options);
}

/** A classifier sees whole pages and a detector parts of them, so the `cpu` recipe shows both. */
export function drawCrop(page: Raster, recipe: RecipeName, random: Random): Box {
  if (recipe === 'paper') return randomResizedCrop(page, random);
  return randomCrop(page, random.chance(0.5) ? 0.85 : 0.4, random);
}
