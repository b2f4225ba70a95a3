import { z } from 'zod';
import { toGrey } from '../documents/grey.js';
import type { Raster } from '../documents/page.js';
import { cropRaster, resample } from '../documents/resample.js';
import type { Box, Size } from '../geometry/box.js';
import { floats, type FloatArray } from '../tensor/array.js';

const side = z.number().int().positive().max(4096);

export const preprocessingSchema = z
  .object({
    /** The size that the network sees. */
    width: side,
    height: side,
    /** If given, the page is resized to this and its centre cut out. If not, all of it is squeezed. */
    beforeCrop: z
      .union([z.object({ width: side, height: side }), z.object({ shortSide: side })])
      .optional(),
    filter: z.enum(['bilinear', 'bicubic', 'lanczos']),
    /** One for each channel, on a scale where white is 1. */
    mean: z.array(z.number()).min(1).max(3),
    std: z.array(z.number().positive()).min(1).max(3),
  })
  .refine(
    ({ width, height, beforeCrop = { width, height } }) =>
      'shortSide' in beforeCrop
        ? beforeCrop.shortSide >= Math.max(width, height)
        : beforeCrop.width >= width && beforeCrop.height >= height,
    'the crop is larger than the picture that it is cut from',
  );

export type Preprocessing = z.infer<typeof preprocessingSchema>;

/** What Hugging Face's DiT does, and what Pagewise trains with. */
export function wholePage(size: number, channels: number): Preprocessing {
  const halves = Array<number>(channels).fill(0.5);
  return { width: size, height: size, filter: 'bilinear', mean: halves, std: halves };
}

/** Half of `room`, with a half rounded to even as Python does. */
function halfOf(room: number): number {
  return Math.floor(room / 2) + Number(room % 4 === 3);
}

function centred(outer: Size, { width, height }: Size): Box {
  const [left, top] = [halfOf(outer.width - width), halfOf(outer.height - height)];
  return [left, top, left + width, top + height];
}

/** A page at the network's size. */
export function fitPage(page: Raster, preprocessing: Preprocessing): Raster {
  const { beforeCrop, filter, mean } = preprocessing;
  const raster = mean.length === 1 ? toGrey(page) : page;
  if (!beforeCrop) return resample(raster, preprocessing, filter);
  const short = Math.min(raster.width, raster.height);
  const scaled = (length: number, shortSide: number): number =>
    // A strip of a few pixels must not be blown up without bound.
    Math.min(Math.trunc((shortSide * length) / short), 64 * shortSide);
  const size =
    'shortSide' in beforeCrop
      ? {
          width: scaled(raster.width, beforeCrop.shortSide),
          height: scaled(raster.height, beforeCrop.shortSide),
        }
      : beforeCrop;
  return cropRaster(resample(raster, size, filter), centred(size, preprocessing));
}

/** Rasters of the network's size, normalised: [batch, channels, height, width] */
export function toPixels(
  rasters: readonly Raster[],
  preprocessing: Pick<Preprocessing, 'width' | 'height' | 'mean' | 'std'>,
): FloatArray {
  const { width, height, mean, std } = preprocessing;
  const pixels = floats([rasters.length, mean.length, height, width]);
  const area = width * height;
  rasters.forEach((raster, sample) => {
    const { channels, data } = mean.length === 1 ? toGrey(raster) : raster;
    mean.forEach((centre, channel) => {
      const plane = pixels.data.subarray((sample * mean.length + channel) * area);
      const [gain, shift] = [1 / (255 * std[channel]), centre / std[channel]];
      if (channels === 1 && channel > 0 && centre === mean[0] && std[channel] === std[0]) {
        plane.set(pixels.data.subarray(sample * mean.length * area).subarray(0, area));
        return;
      }
      const offset = channel % channels;
      for (let i = 0; i < area; i++) plane[i] = data[i * channels + offset] * gain - shift;
    });
  });
  return pixels;
}
