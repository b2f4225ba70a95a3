// sharp reports one density for both axes, which loses the shape of a fax's pixels.
import type { Resolution } from './picture.js';

const INCHES_PER_METRE = 1 / 0.0254;

/** From the pHYs chunk, which comes before the pixels. */
export function pngResolution(bytes: Buffer): Resolution | undefined {
  for (let at = 8; at + 17 <= bytes.length; at += 12 + bytes.readUInt32BE(at)) {
    const type = bytes.toString('latin1', at + 4, at + 8);
    if (type === 'IDAT') break;
    if (type !== 'pHYs') continue;
    return {
      x: bytes.readUInt32BE(at + 8) / INCHES_PER_METRE,
      y: bytes.readUInt32BE(at + 12) / INCHES_PER_METRE,
      ratioOnly: bytes[at + 16] !== 1,
    };
  }
  return undefined;
}

/** From the JFIF segment, if it names a unit or unequal densities. */
export function jpegResolution(bytes: Buffer): Resolution | undefined {
  if (bytes.length < 18 || bytes.toString('latin1', 6, 11) !== 'JFIF\0') return undefined;
  const unit = bytes[13];
  const scale = unit === 2 ? 2.54 : 1;
  const x = bytes.readUInt16BE(14) * scale;
  const y = bytes.readUInt16BE(16) * scale;
  return unit === 0 && x === y ? undefined : { x, y, ratioOnly: unit === 0 };
}
