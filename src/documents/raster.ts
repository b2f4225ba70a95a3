import sharp, { type Sharp } from 'sharp';
import type { Turns } from '../geometry/box.js';
import type { Raster } from './page.js';

export { toGrey } from './grey.js';

// Pages are seen once, so libvips' cache of operations would only keep their pixels alive.
sharp.cache(false);

/** A sharp pipeline over a raster. A grey one stays grey, where sharp would make it RGB. */
export function toSharp({ width, height, channels, data }: Raster): Sharp {
  const image = sharp(data, { raw: { width, height, channels }, limitInputPixels: false });
  return channels === 1 ? image.toColourspace('b-w') : image;
}

/** Runs a pipeline whose result is opaque grey or RGB. */
export async function fromSharp(image: Sharp): Promise<Raster> {
  const { data, info } = await image.raw().toBuffer({ resolveWithObject: true });
  const { width, height, channels } = info;
  if (channels !== 1 && channels !== 3) {
    throw new RangeError(`a raster has 1 or 3 channels, not ${channels}`);
  }
  return { width, height, channels, data };
}

/** Turns a raster clockwise. */
export async function turnRaster(raster: Raster, turns: Turns): Promise<Raster> {
  return turns === 0 ? raster : fromSharp(toSharp(raster).rotate(90 * turns));
}
