// From a page to what a classifier is fed.
import type { Raster } from '../../documents/page.js';
import { fitPage, toPixels, type Preprocessing } from '../../models/preprocessing.js';
import type { Feeds } from '../../tensor/session.js';
import { input } from '../../tensor/sources.js';
import type { Tensor } from '../../tensor/tensor.js';
import { READING_SIDE } from '../upright-page.js';

export function pixelsInput({ mean, height, width }: Preprocessing): Tensor {
  return input('pixels', ['batch', mean.length, height, width]);
}

/** The length at which a page is drawn, before it is fitted to the network. */
export function renderingSide({ width, height }: Preprocessing): number {
  return Math.max(READING_SIDE, 2 * width, 2 * height);
}

export function pageFeeds(page: Raster, preprocessing: Preprocessing): Feeds {
  return { pixels: toPixels([fitPage(page, preprocessing)], preprocessing) };
}
