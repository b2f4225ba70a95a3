import { inWorker } from '../../system/in-worker.js';
import { isLarge, withFewestChannels } from '../large-raster.js';
import { fromSharp, toSharp } from '../raster.js';
import { decodeOnWhite } from './bmp-pixels.js';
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
      const decoded = isLarge({ width, height })
        ? await inWorker('documents/image/bmp-pixels.js', decodeOnWhite, bytes)
        : decodeOnWhite(bytes);
      const raster = await withFewestChannels(decoded);
      if (size.width === width && size.height === height) return raster;
      return fromSharp(toSharp(raster).resize(size.width, size.height, { fit: 'fill' }));
    },
  };
}
