import type { Size } from '../../geometry/box.js';
import { causeOf, InputError } from '../../system/errors.js';
import type { Format } from '../format.js';
import { checkPixels } from '../limits.js';
import type { Raster } from '../page.js';

/** Pixels per inch along each axis. In a file that names no unit, only their ratio counts. */
export interface Resolution {
  x: number;
  y: number;
  ratioOnly?: boolean;
}

/** An image whose header has been read. Its size and resolution are those after EXIF rotation. */
export interface Picture extends Size {
  resolution?: Resolution;
  decode(size: Size): Promise<Raster>;
}

/** Cameras and screenshots say 72 or 96 whatever they show, so those figures mean nothing. */
const LOWEST_DPI = 99;
const HIGHEST_DPI = 2400;
/** The coarsest fax mode is about 4 times finer across than down. */
const GREATEST_STRETCH = 4.5;

/** The picture's size in square pixels, which stretches the coarser axis of a fax. */
export function frameOf({ width, height, resolution }: Picture): Size & { dpi?: number } {
  checkPixels({ width, height });
  if (!resolution) return { width, height };
  const { x, y, ratioOnly } = resolution;
  const finest = Math.max(x, y);
  const stretch = finest / Math.min(x, y);
  if (!(stretch >= 1 && stretch <= GREATEST_STRETCH)) return { width, height };
  const size =
    stretch < 1.01
      ? { width, height }
      : { width: Math.round((width * finest) / x), height: Math.round((height * finest) / y) };
  checkPixels(size);
  const isPlausible = !ratioOnly && finest >= LOWEST_DPI && finest <= HIGHEST_DPI;
  return isPlausible ? { ...size, dpi: Math.round(finest) } : size;
}

export function damagedImage(format: Format, cause: unknown): InputError {
  const detail = causeOf(cause).replace(/^Input buffer has corrupt header:?\s*|[:\s]+$/g, '');
  return new InputError(
    `the ${format.toUpperCase()} image is cut off or damaged (${detail || 'bad header'}): copy or export it again`,
    { cause },
  );
}
