import { toGrey } from './grey.js';
import type { Raster } from './page.js';

const RADIUS = 22;
const SIGMA = 0.3 * (RADIUS - 1) + 0.8;
/** Ink is at least this much darker than its surroundings. */
const CONTRAST = 11;
const WEIGHTS = gaussianWeights();

/**
 * Black ink on white, as DiT prepares archival pages: each pixel is compared with the Gaussian mean
 * of the 45 by 45 around it, so stains and shadows drop out. OpenCV calls it `adaptiveThreshold`.
 */
export function binarize(raster: Raster): Raster {
  const { width, height, data: grey } = toGrey(raster);
  const data = new Uint8Array(width * height);
  const rowAt = (y: number): number => width * Math.min(height - 1, Math.max(0, y));
  // One row at a time, with its border repeated: a whole scan in floats would take 280 MB.
  const blurredDown = new Float64Array(width + 2 * RADIUS);
  const blurred = new Float64Array(width);
  for (let y = 0; y < height; y++) {
    blurDown(grey, (step) => rowAt(y + step), blurredDown.subarray(RADIUS, RADIUS + width));
    blurredDown.fill(blurredDown[RADIUS], 0, RADIUS);
    blurredDown.fill(blurredDown[RADIUS + width - 1], RADIUS + width);
    blurAcross(blurredDown, blurred);
    for (let x = 0, at = y * width; x < width; x++, at++) {
      // The half stands for rounding the mean to a byte.
      data[at] = grey[at] + CONTRAST - 0.5 > blurred[x] ? 255 : 0;
    }
  }
  return { width, height, channels: 1, data };
}

/** By distance from the centre. Every tap is used twice, so the centre's weight is halved. */
function gaussianWeights(): Float64Array {
  const bell = (distance: number): number => Math.exp(-0.5 * (distance / SIGMA) ** 2);
  // A last zero brings the count to a multiple of four.
  const weights = new Float64Array(RADIUS + 2).map((_, at) => (at > RADIUS ? 0 : bell(at)));
  weights[0] /= 2;
  const total = 2 * weights.reduce((sum, weight) => sum + weight);
  return weights.map((weight) => weight / total);
}

/** `rowAt` gives where the row that many steps below begins. Four taps a sweep save stores. */
function blurDown(grey: Uint8Array, rowAt: (step: number) => number, out: Float64Array): void {
  out.fill(0);
  for (let tap = 0; tap < WEIGHTS.length; tap += 4) {
    const [w0, w1, w2, w3] = [WEIGHTS[tap], WEIGHTS[tap + 1], WEIGHTS[tap + 2], WEIGHTS[tap + 3]];
    const [a0, a1, a2, a3] = [rowAt(-tap), rowAt(-tap - 1), rowAt(-tap - 2), rowAt(-tap - 3)];
    const [b0, b1, b2, b3] = [rowAt(tap), rowAt(tap + 1), rowAt(tap + 2), rowAt(tap + 3)];
    for (let x = 0; x < out.length; x++) {
      out[x] +=
        w0 * (grey[a0 + x] + grey[b0 + x]) +
        w1 * (grey[a1 + x] + grey[b1 + x]) +
        w2 * (grey[a2 + x] + grey[b2 + x]) +
        w3 * (grey[a3 + x] + grey[b3 + x]);
    }
  }
}

function blurAcross(padded: Float64Array, out: Float64Array): void {
  for (let x = 0; x < out.length; x++) {
    const centre = x + RADIUS;
    let sum = 0;
    for (let tap = 0; tap <= RADIUS; tap++) {
      sum += WEIGHTS[tap] * (padded[centre - tap] + padded[centre + tap]);
    }
    out[x] = sum;
  }
}
