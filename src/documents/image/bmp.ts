import { decode } from 'bmp-ts';
import { withFewestChannels } from '../grey.js';
import { LIMITS } from '../limits.js';
import type { Raster } from '../page.js';
import { fromSharp, toSharp } from '../raster.js';
import { damagedImage, type Picture } from './picture.js';

const HEADER_BYTES = 54;
const RUN_LENGTH_CODES = [1, 2];

export function bmpPicture(bytes: Buffer): Picture {
  if (bytes.length < HEADER_BYTES) throw damagedImage('bmp', 'its header is incomplete');
  const width = bytes.readInt32LE(18);
  const height = Math.abs(bytes.readInt32LE(22));
  if (width <= 0 || height === 0) throw damagedImage('bmp', 'it has no size');
  // The decoder takes the end of run-length data for the end of the picture.
  const end = bytes.readUInt32LE(10) + bytes.readUInt32LE(34);
  if (RUN_LENGTH_CODES.includes(bytes.readUInt32LE(30)) && end > bytes.length) {
    throw damagedImage('bmp', 'its pixels end early');
  }
  return {
    width,
    height,
    resolution: { x: bytes.readInt32LE(38) * 0.0254, y: bytes.readInt32LE(42) * 0.0254 },
    async decode(size) {
      const raster = withFewestChannels(decodeOnWhite(bytes));
      if (size.width === width && size.height === height) return raster;
      return fromSharp(toSharp(raster).resize(size.width, size.height, { fit: 'fill' }));
    },
  };
}

function decodeOnWhite(bytes: Buffer): Raster {
  try {
    const options = { toRGBA: true, maxResolutionInMP: LIMITS.imagePixels / 1e6 };
    const { width, height, data: rgba } = decode(bytes, options);
    // Most BMPs have no alpha and leave its byte at zero.
    let hasAlpha = false;
    for (let at = 3; at < rgba.length && !hasAlpha; at += 4) hasAlpha = rgba[at] !== 0;
    const data = new Uint8Array(width * height * 3);
    for (let from = 0, to = 0; from < rgba.length; from += 4) {
      const opacity = hasAlpha ? rgba[from + 3] / 255 : 1;
      for (let channel = 0; channel < 3; channel++) {
        data[to++] = 255.5 - (255 - rgba[from + channel]) * opacity;
      }
    }
    return { width, height, channels: 3, data };
  } catch (error) {
    throw damagedImage('bmp', error);
  }
}
