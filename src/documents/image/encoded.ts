import sharp, { type Metadata, type SharpOptions } from 'sharp';
import type { Size } from '../../geometry/box.js';
import type { Format } from '../format.js';
import { withFewestChannels } from '../large-raster.js';
import type { Raster } from '../page.js';
import { fromSharp } from '../raster.js';
import { damagedImage, type Picture, type Resolution } from './picture.js';

/** Profiles are ignored, as they are by the Pillow pipelines that published models learnt from. */
const READING: SharpOptions = { autoOrient: true, ignoreIcc: true, limitInputPixels: false };

/** What libjpeg says of files from cameras and scanners that have lost no pixels. */
const HARMLESS_WARNING = /extraneous bytes|invalid SOS parameters|unknown JFIF|unknown Adobe/i;

/** An image in a format that sharp decodes. `stated` is its resolution before EXIF rotation. */
export async function encodedPicture(
  bytes: Buffer,
  format: Format,
  stated?: Resolution,
): Promise<Picture> {
  const fail = (error: unknown): never => {
    throw damagedImage(format, error);
  };
  const header = await sharp(bytes, { ...READING, failOn: 'error' })
    .metadata()
    .catch(fail);
  const { density, orientation = 1 } = header;
  const isSideways = orientation >= 5;
  const inExif = format === 'jpeg' && density ? { x: density, y: density } : undefined;
  return {
    ...header.autoOrient,
    resolution: stated && isSideways ? { ...stated, x: stated.y, y: stated.x } : (stated ?? inExif),
    decode: (size) => decodeWhole(bytes, header, size).then(withFewestChannels, fail),
  };
}

/** libjpeg fills in what is missing with grey and only warns, so its warnings are read. */
async function decodeWhole(bytes: Buffer, header: Metadata, size: Size): Promise<Raster> {
  if (header.format !== 'jpeg') return decode(bytes, header, size, 'error');
  try {
    return await decode(bytes, header, size, 'warning');
  } catch (error) {
    if (!HARMLESS_WARNING.test(String(error))) throw error;
    return decode(bytes, header, size, 'error');
  }
}

async function decode(
  bytes: Buffer,
  header: Metadata,
  size: Size,
  failOn: SharpOptions['failOn'],
): Promise<Raster> {
  const image = sharp(bytes, { ...READING, failOn });
  if (size.width !== header.autoOrient.width || size.height !== header.autoOrient.height) {
    image.resize(size.width, size.height, { fit: 'fill' });
  }
  if (header.space === 'cmyk' && !header.hasAlpha) {
    const inks = await image.pipelineColourspace('cmyk').toColourspace('cmyk').raw().toBuffer();
    return { ...size, channels: 3, data: rgbOfInks(inks) };
  }
  if (header.hasAlpha) image.flatten({ background: 'white' });
  return fromSharp(header.channels <= 2 ? image.toColourspace('b-w') : image);
}

/** Plain CMYK, with no press profile: full black ink is black. */
function rgbOfInks(inks: Uint8Array): Uint8Array {
  const rgb = new Uint8Array((inks.length / 4) * 3);
  for (let from = 0, to = 0; from < inks.length; from += 4) {
    const light = (255 - inks[from + 3]) / 255;
    for (let ink = 0; ink < 3; ink++) rgb[to++] = (255 - inks[from + ink]) * light + 0.5;
  }
  return rgb;
}
