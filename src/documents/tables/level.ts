// Cuts a table out of its page, and turns it so that its rows are level.
import { type Box, clipBox } from '../../geometry/box.js';
import { compose, type Matrix } from '../../geometry/matrix.js';
import { toGrey } from '../grey.js';
import type { Raster } from '../page.js';
import { cropRaster } from '../resample.js';

/** As drop over run: about 3.5 degrees. */
const MOST_SLOPE = 0.06;
const STRIPS = 12;

export interface LevelPicture {
  grey: Raster;
  /** From the page's pixels to the picture's, and back. */
  fromPage: Matrix;
  toPage: Matrix;
}

/** A mirrored picture has a right-to-left table's first column on its left. */
export function levelPicture(page: Raster, area: Box, isMirrored: boolean): LevelPicture {
  const [left, top, right, bottom] = clipBox(area.map(Math.round) as Box, page);
  const crop = toGrey(cropRaster(page, [left, top, right, bottom]));
  const [x, y] = [crop.width / 2, crop.height / 2];
  const angle = Math.atan(slopeOfInk(crop));
  const flip: Matrix = [isMirrored ? -1 : 1, 0, 0, 1, 0, 0];
  const shift = (across: number, down: number): Matrix => [1, 0, 0, 1, across, down];
  const turn = (by: number): Matrix => [
    Math.cos(by),
    Math.sin(by),
    -Math.sin(by),
    Math.cos(by),
    0,
    0,
  ];
  const toCrop = [shift(-x, -y), flip, turn(angle), shift(x, y)].reduce(compose);
  return {
    grey: angle === 0 && !isMirrored ? crop : warp(crop, toCrop),
    fromPage: [shift(-left - x, -top - y), turn(-angle), flip, shift(x, y)].reduce(compose),
    toPage: compose(toCrop, shift(left, top)),
  };
}

/** Along the right slope, the tops and bottoms of lines and rules add up instead of cancelling. */
function slopeOfInk({ width, height, data }: Raster): number {
  const step = Math.floor(width / STRIPS);
  if (step === 0 || height < 2) return 0;
  const strips = Array.from({ length: STRIPS }, (_, strip) => {
    const changes = new Float32Array(height);
    for (let y = 0, above = 0; y < height; y++) {
      let sum = 0;
      for (let at = y * width + strip * step, end = at + step; at < end; at += 2) sum += data[at];
      if (y > 0) changes[y] = sum - above;
      above = sum;
    }
    return changes;
  });
  const sums = new Float32Array(height);
  const sharpnessAt = (drop: number): number => {
    sums.fill(0);
    strips.forEach((changes, strip) => {
      const shift = Math.round(drop * ((strip + 0.5) / STRIPS - 0.5));
      const end = Math.min(height, height - shift);
      for (let y = Math.max(0, -shift); y < end; y++) sums[y] += changes[y + shift];
    });
    return sums.reduce((total, sum) => total + sum * sum, 0);
  };
  // A level table is the likeliest, so a slope must be clearly better.
  let best = { drop: 0, sharpness: 1.1 * sharpnessAt(0) };
  const most = Math.floor(MOST_SLOPE * width);
  for (let drop = -most; drop <= most; drop++) {
    const sharpness = sharpnessAt(drop);
    if (sharpness > best.sharpness) best = { drop, sharpness };
  }
  return best.drop / (step * STRIPS);
}

/** Bilinear. Beyond its border, the picture repeats its last pixels. */
function warp({ width, height, data: from }: Raster, [a, b, c, d, e, f]: Matrix): Raster {
  const data = new Uint8Array(width * height);
  for (let row = 0.5, to = 0; row < height; row++) {
    for (let column = 0.5; column < width; column++, to++) {
      const x = Math.max(0, Math.min(width - 1.001, a * column + c * row + e - 0.5));
      const y = Math.max(0, Math.min(height - 1.001, b * column + d * row + f - 0.5));
      const [left, top] = [Math.floor(x), Math.floor(y)];
      const at = top * width + left;
      const upper = from[at] + (x - left) * (from[at + 1] - from[at]);
      const lower = from[at + width] + (x - left) * (from[at + width + 1] - from[at + width]);
      data[to] = upper + (y - top) * (lower - upper) + 0.5;
    }
  }
  return { width, height, channels: 1, data };
}
