// Work on pictures of any size that does not hold up the event loop.
import type { Size } from '../geometry/box.js';
import { inWorker } from '../system/in-worker.js';
import { ownTurn } from '../system/own-turn.js';
import { hasColour, toGrey } from './grey.js';
import type { Raster } from './page.js';

/** A pass over so many pixels takes some tens of milliseconds, and so does starting a worker. */
const PIXELS_A_TURN = 3e6;

export const isLarge = ({ width, height }: Size): boolean => width * height > PIXELS_A_TURN;

/** Runs `work`, which `module` exports, in a worker if the raster is large. */
export async function onRaster<Rest extends unknown[], Result>(
  module: string,
  work: (raster: Raster, ...rest: Rest) => Result,
  raster: Raster,
  ...rest: Rest
): Promise<Result> {
  if (isLarge(raster)) return inWorker(module, work, raster, ...rest);
  await ownTurn();
  return work(raster, ...rest);
}

/** Strips of whole rows, each in a turn of the event loop of its own. */
async function* bandsOf({ width, height, channels, data }: Raster): AsyncGenerator<Raster> {
  const [rows, pitch] = [Math.ceil(PIXELS_A_TURN / width), width * channels];
  for (let top = 0; top < height; top += rows) {
    if (top > 0) await ownTurn();
    const band = data.subarray(top * pitch, (top + rows) * pitch);
    yield { width, height: band.length / pitch, channels, data: band };
  }
}

export async function toGreyByBands(raster: Raster): Promise<Raster> {
  if (raster.channels === 1) return raster;
  const { width, height } = raster;
  const data = new Uint8Array(width * height);
  let filled = 0;
  for await (const band of bandsOf(raster)) {
    data.set(toGrey(band).data, filled);
    filled += width * band.height;
  }
  return { width, height, channels: 1, data };
}

/** The same picture, in one channel if it has no colour. */
export async function withFewestChannels(raster: Raster): Promise<Raster> {
  for await (const band of bandsOf(raster)) if (hasColour(band)) return raster;
  return toGreyByBands(raster);
}
