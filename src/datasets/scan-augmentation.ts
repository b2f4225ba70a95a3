import type { Raster } from '../documents/page.js';
import { resample } from '../documents/resample.js';
import type { Box, Size } from '../geometry/box.js';
import type { Random } from '../tensor/random.js';
import { blend, mapValues, rotation, smooth, warp } from './raster-edits.js';

/** What a scanner's settings do: a black-and-white threshold, or another tone of paper and ink. */
export function varyTone(raster: Raster, random: Random): Raster {
  const draw = random.uniform();
  if (draw < 0.5) return raster;
  if (draw < 0.75) {
    const threshold = random.uniform(110, 200);
    return mapValues(raster, (value) => (value < threshold ? 0 : 255));
  }
  const [ink, paper, gamma] = [
    random.uniform(0, 60),
    random.uniform(200, 255),
    random.logUniform(0.6, 1.8),
  ];
  return mapValues(raster, (value) => ink + (paper - ink) * (value / 255) ** gamma);
}

/** A part of the page that keeps at least `least` of each side. */
export function randomCrop({ width, height }: Size, least: number, random: Random): Box {
  const [[left, right], [top, bottom]] = [width, height].map((side) => {
    const kept = Math.max(1, Math.round(side * random.uniform(least, 1)));
    const start = random.integer(side - kept + 1);
    return [start, start + kept];
  });
  return [left, top, right, bottom];
}

/** The same page as another scanner might give it, at `size`: tone, margins, skew and focus vary. */
export function augmentScan(page: Raster, size: Size, random: Random): Raster {
  const crop = randomCrop(page, random.chance(0.5) ? 0.95 : 0.75, random);
  let raster = resample(varyTone(page, random), size, 'bilinear', crop);
  if (random.chance(0.25)) raster = warp(raster, rotation(raster, random.uniform(-2, 2)), 255);
  if (random.chance(0.15)) raster = blend(smooth(raster), raster, random.uniform(0.3, 1.7));
  return raster;
}
