// From a page to what a detector's graph is fed.
import { binarize } from '../../documents/binarize.js';
import { toGreyByBands } from '../../documents/large-raster.js';
import type { Raster } from '../../documents/page.js';
import { resample } from '../../documents/resample.js';
import { fitSides, type Size } from '../../geometry/box.js';
import { toPixels } from '../../models/preprocessing.js';
import { LARGEST_STRIDE } from '../../models/rcnn/architecture.js';
import { inWorker } from '../../system/in-worker.js';
import { floats, type FloatArray } from '../../tensor/array.js';
import { READING_SIDE, type UprightPage } from '../upright-page.js';
import type { Sizing } from './config.js';

/** The upright page, with at least the pixels that the network will see. */
export async function drawPage(
  upright: UprightPage,
  sizing: Sizing,
  isExact = false,
): Promise<Raster> {
  const { width, height } = fitSides(upright.page, sizing);
  const raster = await upright.render(
    Math.max(READING_SIDE, width, height),
    isExact || sizing.binarize,
  );
  if (sizing.binarize) return inWorker('documents/binarize.js', binarize, raster);
  return sizing.mean.length === 1 ? toGreyByBands(raster) : raster;
}

export function resizePage(raster: Raster, sizing: Sizing): Raster {
  const size = fitSides(raster, sizing);
  const fits = size.width === raster.width && size.height === raster.height;
  return fits ? raster : resample(raster, size, 'bilinear');
}

export function paddedSize({ width, height }: Size): Size {
  const padded = (side: number): number => Math.ceil(side / LARGEST_STRIDE) * LARGEST_STRIDE;
  return { width: padded(width), height: padded(height) };
}

/** `raster` has the size that the network is to see. Zeros pad it, after it is normalised. */
export function pageFeeds(
  raster: Raster,
  { mean, std }: Sizing,
): Record<'pixels' | 'size', FloatArray> {
  const { width, height } = raster;
  const padded = paddedSize(raster);
  const { data } = toPixels([raster], { width, height, mean, std });
  const pixels = floats([1, mean.length, padded.height, padded.width]);
  for (let row = 0; row < mean.length * height; row++) {
    const target = Math.floor(row / height) * padded.height + (row % height);
    pixels.data.set(data.subarray(row * width, (row + 1) * width), target * padded.width);
  }
  return { pixels, size: floats([2], [width, height]) };
}
