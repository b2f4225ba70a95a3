import { toGrey } from '../documents/grey.js';
import type { Raster } from '../documents/page.js';
import { cubic } from '../documents/resample.js';

function filledFrom(raster: Raster, fill: (result: Uint8ClampedArray) => void): Raster {
  const data = new Uint8Array(raster.data.length);
  fill(new Uint8ClampedArray(data.buffer));
  return { ...raster, data };
}

/** Sends each value through a curve. `curveFor` gives the curve of a channel. */
export function mapChannels(
  raster: Raster,
  curveFor: (channel: number) => (value: number) => number,
): Raster {
  const { channels, data } = raster;
  return filledFrom(raster, (result) => {
    for (let channel = 0; channel < channels; channel++) {
      const curve = curveFor(channel);
      const table = Uint8ClampedArray.from({ length: 256 }, (_, value) => curve(value));
      for (let i = channel; i < data.length; i += channels) result[i] = table[data[i]];
    }
  });
}

export function mapValues(raster: Raster, curve: (value: number) => number): Raster {
  return mapChannels(raster, () => curve);
}

export function histogram({ channels, data }: Raster, channel: number): number[] {
  const counts = Array<number>(256).fill(0);
  for (let i = channel; i < data.length; i += channels) counts[data[i]]++;
  return counts;
}

/** From `base`, at a factor of 0, through the raster itself at 1, and beyond. `base` may be grey. */
export function blend(base: Raster, raster: Raster, factor: number): Raster {
  const repeat = raster.channels / base.channels;
  return filledFrom(raster, (result) => {
    for (let i = 0; i < result.length; i++) {
      const from = base.data[Math.floor(i / repeat)];
      result[i] = Math.floor(from + factor * (raster.data[i] - from));
    }
  });
}

export function meanGrey(raster: Raster): number {
  const { data } = toGrey(raster);
  return data.reduce((sum, value) => sum + value, 0) / data.length;
}

/** A 3x3 blur that weighs the centre five times, and leaves the border. */
export function smooth(raster: Raster): Raster {
  const { width, height, channels, data } = raster;
  const pitch = width * channels;
  return filledFrom(raster, (result) => {
    result.set(data);
    const three = (at: number): number => data[at - channels] + data[at] + data[at + channels];
    for (let y = 1; y < height - 1; y++) {
      for (let at = y * pitch + channels; at < (y + 1) * pitch - channels; at++) {
        result[at] = (three(at - pitch) + three(at) + three(at + pitch) + 4 * data[at]) / 13;
      }
    }
  });
}

export function mirror(raster: Raster): Raster {
  return warp(raster, [-1, 0, raster.width, 0, 1, 0], 0);
}

/** `[a, b, c, d, e, f]`: the point (x, y) of the result shows (ax + by + c, dx + ey + f). */
export type Affine = readonly [number, number, number, number, number, number];

/** Turns a raster anticlockwise about its centre. */
export function rotation({ width, height }: Raster, degrees: number): Affine {
  const [cos, sin] = [Math.cos((degrees * Math.PI) / 180), Math.sin((degrees * Math.PI) / 180)];
  const [x, y] = [width / 2, height / 2];
  return [cos, -sin, x - cos * x + sin * y, sin, cos, y - sin * x - cos * y];
}

/** An affine map with bicubic sampling. What lies outside the raster becomes `outside`. */
export function warp(raster: Raster, [a, b, c, d, e, f]: Affine, outside: number): Raster {
  const { width, height, channels, data } = raster;
  const [columns, rows] = [new Int32Array(4), new Int32Array(4)];
  const [across, down] = [new Float64Array(4), new Float64Array(4)];
  const findTaps = (at: number, size: number, taps: Int32Array, weights: Float64Array): void => {
    const first = Math.floor(at - 0.5) - 1;
    for (let i = 0; i < 4; i++) {
      taps[i] = Math.min(Math.max(first + i, 0), size - 1);
      weights[i] = cubic(Math.abs(first + i + 0.5 - at));
    }
  };
  return filledFrom(raster, (result) => {
    result.fill(outside);
    for (let pixel = 0; pixel < width * height; pixel++) {
      const x = (pixel % width) + 0.5;
      const y = Math.floor(pixel / width) + 0.5;
      const sourceX = a * x + b * y + c;
      const sourceY = d * x + e * y + f;
      if (sourceX < 0 || sourceX >= width || sourceY < 0 || sourceY >= height) continue;
      findTaps(sourceX, width, columns, across);
      findTaps(sourceY, height, rows, down);
      for (let channel = 0; channel < channels; channel++) {
        let sum = 0;
        for (let i = 0; i < 4; i++) {
          for (let j = 0; j < 4; j++) {
            sum += down[i] * across[j] * data[(rows[i] * width + columns[j]) * channels + channel];
          }
        }
        result[pixel * channels + channel] = sum;
      }
    }
  });
}
