import type { Box, Size } from '../geometry/box.js';
import type { Raster } from './page.js';

const PRECISION_BITS = 22;
const HALF = 1 << (PRECISION_BITS - 1);

const sinc = (t: number): number => (t === 0 ? 1 : Math.sin(Math.PI * t) / (Math.PI * t));

/** Keys's cubic with a = -0.5, at a distance `t` from 0 to 2. */
export function cubic(t: number): number {
  return t < 1 ? (1.5 * t - 2.5) * t * t + 1 : ((-0.5 * t + 2.5) * t - 4) * t + 2;
}

const FILTERS = {
  bilinear: { support: 1, kernel: (t: number): number => 1 - t },
  bicubic: { support: 2, kernel: cubic },
  lanczos: { support: 3, kernel: (t: number): number => sinc(t) * sinc(t / 3) },
};

export type Filter = keyof typeof FILTERS;

/** For each output position: its first source position, and fixed-point weights from there on. */
interface Taps {
  starts: Int32Array;
  counts: Int32Array;
  weights: Int32Array;
  /** The room that each output position has in `weights`. */
  stride: number;
}

function tapsOf(from: number, to: number, filter: Filter): Taps {
  const { support, kernel } = FILTERS[filter];
  const ratio = from / to;
  const spread = Math.max(ratio, 1);
  const reach = spread * support;
  const stride = Math.ceil(reach) * 2 + 1;
  const [starts, counts] = [new Int32Array(to), new Int32Array(to)];
  const weights = new Int32Array(to * stride);
  const exact = new Float64Array(stride);
  for (let i = 0; i < to; i++) {
    const centre = (i + 0.5) * ratio;
    starts[i] = Math.max(0, Math.trunc(centre - reach + 0.5));
    counts[i] = Math.min(from, Math.trunc(centre + reach + 0.5)) - starts[i];
    let total = 0;
    for (let j = 0; j < counts[i]; j++) {
      const distance = Math.abs(starts[i] + j + 0.5 - centre) / spread;
      exact[j] = distance < support ? kernel(distance) : 0;
      total += exact[j];
    }
    for (let j = 0; j < counts[i]; j++) {
      const scaled = (exact[j] / total) * (1 << PRECISION_BITS);
      weights[i * stride + j] = Math.trunc(scaled + (scaled < 0 ? -0.5 : 0.5));
    }
  }
  return { starts, counts, weights, stride };
}

/** Resamples each row of `box`, and writes it as a column, so that two calls do both axes. */
function resampleRows(
  raster: Raster,
  [left, top, right, bottom]: Box,
  to: number,
  filter: Filter,
): Raster {
  const { channels, data } = raster;
  const { starts, counts, weights, stride } = tapsOf(right - left, to, filter);
  const rows = bottom - top;
  const result = new Uint8Array(rows * to * channels).fill(255);
  const clamped = new Uint8ClampedArray(result.buffer);
  const pitch = raster.width * channels;
  // Four rows at a time share each weight's load; the last ones are done twice if need be.
  const gap = rows >= 4 ? 1 : 0;
  const [step, outStep] = [gap * pitch, gap * channels];
  const white = Buffer.alloc(pitch + 3 * step, 255);
  for (let row = 0; row < rows; row += 1 + 3 * gap) {
    const y = Math.min(row, rows - 1 - 3 * gap);
    const first = (top + y) * pitch;
    // Much of a page is blank lines, and the result starts out white.
    if (white.compare(data, first, first + white.length) === 0) continue;
    for (let channel = 0; channel < channels; channel++) {
      const origin = (top + y) * pitch + left * channels + channel;
      for (let x = 0; x < to; x++) {
        let a = HALF;
        let b = HALF;
        let c = HALF;
        let d = HALF;
        let at = origin + starts[x] * channels;
        for (let tap = x * stride, end = tap + counts[x]; tap < end; tap++, at += channels) {
          const weight = weights[tap];
          a = (a + Math.imul(weight, data[at])) | 0;
          b = (b + Math.imul(weight, data[at + step])) | 0;
          c = (c + Math.imul(weight, data[at + 2 * step])) | 0;
          d = (d + Math.imul(weight, data[at + 3 * step])) | 0;
        }
        const out = (x * rows + y) * channels + channel;
        clamped[out] = a >> PRECISION_BITS;
        clamped[out + outStep] = b >> PRECISION_BITS;
        clamped[out + 2 * outStep] = c >> PRECISION_BITS;
        clamped[out + 3 * outStep] = d >> PRECISION_BITS;
      }
    }
  }
  return { width: rows, height: to, channels, data: result };
}

export function wholeBox({ width, height }: Size): Box {
  return [0, 0, width, height];
}

/**
 * Resizes a raster, or its part `crop`, to the very bytes that Pillow gives. Published models were
 * trained and scored on those, and libvips's filters differ by enough to move a score. It always
 * resizes across and then down, where Pillow 13 turns that order round for a narrow picture.
 */
export function resample(
  raster: Raster,
  size: Size,
  filter: Filter,
  crop = wholeBox(raster),
): Raster {
  const flipped = resampleRows(raster, crop, size.width, filter);
  return resampleRows(flipped, wholeBox(flipped), size.height, filter);
}

export function cropRaster(
  { width, channels, data }: Raster,
  [left, top, right, bottom]: Box,
): Raster {
  const pitch = (right - left) * channels;
  const result = new Uint8Array(pitch * (bottom - top));
  for (let y = top; y < bottom; y++) {
    const start = (y * width + left) * channels;
    result.set(data.subarray(start, start + pitch), (y - top) * pitch);
  }
  return { width: right - left, height: bottom - top, channels, data: result };
}
