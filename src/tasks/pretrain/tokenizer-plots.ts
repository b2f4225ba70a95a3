import sharp from 'sharp';
import { toSharp } from '../../documents/raster.js';
import type { FloatArray } from '../../tensor/array.js';

const PAIRS_ACROSS = 2;
const GAP = 6;
const CODE_SIDE = 8;

/** A PNG of each page, with its reconstruction on its right. Each: [1, channels, height, width], from -1 to 1. */
export function drawPairs(pairs: readonly FloatArray[][]): Promise<Uint8Array> {
  const [, channels, height, width] = pairs[0][0].shape;
  const across = 2 * Math.min(PAIRS_ACROSS, pairs.length);
  const tiles = pairs.flat().map(({ data }, tile) => {
    const greys = Uint8ClampedArray.from({ length: 3 * width * height }, (_, at) => {
      const plane = (at % 3) % channels;
      return 127.5 * (1 + data[plane * width * height + Math.floor(at / 3)]);
    });
    return {
      input: Buffer.from(greys.buffer),
      raw: { width, height, channels: 3 } as const,
      left: GAP + (tile % across) * (width + GAP),
      top: GAP + Math.floor(tile / across) * (height + GAP),
    };
  });
  const sheet = {
    width: GAP + across * (width + GAP),
    height: GAP + Math.ceil(tiles.length / across) * (height + GAP),
  };
  return sharp({ create: { ...sheet, channels: 3, background: '#94a3b8' } })
    .composite(tiles)
    .png()
    .toBuffer();
}

/** A PNG with a square for each code: red if unused, or else the darker the more it is used. */
export async function drawCodeUse(counts: Float64Array): Promise<Uint8Array> {
  const width = 2 ** Math.ceil(Math.log2(counts.length) / 2);
  const height = Math.ceil(counts.length / width);
  const most = Math.log1p(counts.reduce((a, b) => Math.max(a, b)));
  const data = new Uint8Array(3 * width * height).fill(255);
  counts.forEach((count, code) => {
    const grey = 255 * (1 - Math.log1p(count) / most);
    data.set(count === 0 ? [220, 38, 38] : [grey, grey, grey], 3 * code);
  });
  return toSharp({ width, height, channels: 3, data })
    .resize({ width: CODE_SIDE * width, kernel: 'nearest' })
    .png()
    .toBuffer();
}
