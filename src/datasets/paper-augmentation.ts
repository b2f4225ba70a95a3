// The augmentation that DiT's authors fine-tune classifiers with, which is timm's for ImageNet.
import { toGrey } from '../documents/grey.js';
import type { Raster } from '../documents/page.js';
import { resample } from '../documents/resample.js';
import type { Box, Size } from '../geometry/box.js';
import type { FloatArray } from '../tensor/array.js';
import type { Random } from '../tensor/random.js';
import {
  blend,
  histogram,
  mapChannels,
  mapValues,
  meanGrey,
  mirror,
  rotation,
  smooth,
  warp,
} from './raster-edits.js';

const ATTEMPTS = 10;
const FILL = 128;

/** A box with a share of the area and a ratio of sides drawn from these ranges, if one fits. */
function drawBox(
  { width, height }: Size,
  [leastArea, mostArea]: [number, number],
  widestRatio: number,
  random: Random,
): Box | undefined {
  for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
    const area = width * height * random.uniform(leastArea, mostArea);
    const ratio = random.logUniform(1 / widestRatio, widestRatio);
    const [w, h] = [Math.round(Math.sqrt(area * ratio)), Math.round(Math.sqrt(area / ratio))];
    if (w < 1 || h < 1 || w > width || h > height) continue;
    const [left, top] = [random.integer(width - w + 1), random.integer(height - h + 1)];
    return [left, top, left + w, top + h];
  }
  return undefined;
}

export function randomResizedCrop(size: Size, random: Random): Box {
  const width = Math.min(size.width, Math.round((size.height * 4) / 3));
  const height = Math.min(size.height, Math.round((size.width * 4) / 3));
  const [left, top] = [(size.width - width) >> 1, (size.height - height) >> 1];
  return drawBox(size, [0.08, 1], 4 / 3, random) ?? [left, top, left + width, top + height];
}

function autoContrast(raster: Raster): Raster {
  return mapChannels(raster, (channel) => {
    const counts = histogram(raster, channel);
    const [low, high] = [counts.findIndex(Boolean), counts.findLastIndex(Boolean)];
    return (value) => (high > low ? Math.floor(((value - low) * 255) / (high - low)) : value);
  });
}

function equalize(raster: Raster): Raster {
  return mapChannels(raster, (channel) => {
    const counts = histogram(raster, channel);
    const belowBrightest = raster.width * raster.height - (counts.findLast(Boolean) ?? 0);
    const step = Math.floor(belowBrightest / 255);
    const darker = [0];
    for (const count of counts) darker.push(darker[darker.length - 1] + count);
    return (value) => (step === 0 ? value : Math.floor(((step >> 1) + darker[value]) / step));
  });
}

/** `m` is the strength, from 0 to 1; `signed` is `m` or `-m`. */
type Edit = (raster: Raster, m: number, signed: number) => Raster;

function enhance(baseOf: (raster: Raster) => Raster): Edit {
  return (raster, _, signed) => blend(baseOf(raster), raster, 1 + 0.9 * signed);
}

function flatGrey(raster: Raster): Raster {
  const mean = Math.round(meanGrey(raster));
  return mapValues(raster, () => mean);
}

export const RAND_AUGMENT_EDITS: Readonly<Record<string, Edit>> = {
  autoContrast,
  equalize,
  invert: (raster) => mapValues(raster, (value) => 255 - value),
  rotate: (raster, _, signed) => warp(raster, rotation(raster, 30 * signed), FILL),
  posterize: (raster, m) =>
    mapValues(raster, (value) => value & (0xff00 >> (4 - Math.trunc(4 * m)))),
  solarize: (raster, m) =>
    mapValues(raster, (value) => (value < 256 - Math.trunc(256 * m) ? value : 255 - value)),
  solarizeAdd: (raster, m) =>
    mapValues(raster, (value) => (value < 128 ? value + Math.trunc(110 * m) : value)),
  colour: enhance(toGrey),
  contrast: enhance(flatGrey),
  brightness: enhance((raster) => mapValues(raster, () => 0)),
  sharpness: enhance(smooth),
  shearX: (raster, _, signed) => warp(raster, [1, 0.3 * signed, 0, 0, 1, 0], FILL),
  shearY: (raster, _, signed) => warp(raster, [1, 0, 0, 0.3 * signed, 1, 0], FILL),
  shiftX: (raster, _, signed) => warp(raster, [1, 0, 0.45 * signed * raster.width, 0, 1, 0], FILL),
  shiftY: (raster, _, signed) => warp(raster, [1, 0, 0, 0, 1, 0.45 * signed * raster.height], FILL),
};

/** A random resized crop, a flip and RandAugment. `eraseRandomly` follows normalisation. */
export function augmentAsPaper(page: Raster, size: Size, random: Random): Raster {
  let raster = resample(page, size, 'bicubic', randomResizedCrop(page, random));
  if (random.chance(0.5)) raster = mirror(raster);
  for (let round = 0; round < 2; round++) {
    const edit = random.pick(Object.values(RAND_AUGMENT_EDITS));
    const m = Math.min(Math.max(random.normal(9, 0.5), 0), 10) / 10;
    if (random.chance(0.5)) raster = edit(raster, m, random.pick([m, -m]));
  }
  return raster;
}

/** Fills a rectangle with noise in one sample of four. pixels: [batch, channels, height, width] */
export function eraseRandomly({ shape, data }: FloatArray, random: Random): void {
  const [samples, channels, height, width] = shape;
  for (let sample = 0; sample < samples; sample++) {
    const box = random.chance(0.25) && drawBox({ width, height }, [0.02, 1 / 3], 1 / 0.3, random);
    if (!box) continue;
    const [left, top, right, bottom] = box;
    for (let plane = sample * channels; plane < (sample + 1) * channels; plane++) {
      for (let y = top; y < bottom; y++) {
        for (let x = left; x < right; x++) data[(plane * height + y) * width + x] = random.normal();
      }
    }
  }
}
