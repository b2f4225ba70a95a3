import { decode } from 'bmp-ts';
import { LIMITS } from '../limits.js';
import type { Raster } from '../page.js';
import { damagedImage } from './picture.js';

export function decodeOnWhite(file: Uint8Array): Raster {
  const bytes = Buffer.from(file.buffer, file.byteOffset, file.length);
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
