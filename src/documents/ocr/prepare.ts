import { fitSize, type Size, type Turns, turnSize } from '../../geometry/box.js';
import { toGreyByBands } from '../large-raster.js';
import type { Page, Raster } from '../page.js';

const BEST_DPI = 300;
/** A letter page at 200 dpi. Enlarging a small scan further found no more words. */
const MIN_PIXELS = 1700 * 2200;
const MAX_ENLARGEMENT = 3;
const MAX_PIXELS = 16e6;
/** For a scan whose stated resolution shows it to be a large sheet, not a fine scan of a small one. */
const MAX_SHEET_PIXELS = 40e6;
/** Tesseract's coordinates have 16 bits. */
const MAX_SIDE = 32_000;
const LETTER_SQUARE_INCHES = 8.5 * 11;

/** The faintest ink differs from its paper by this many grey levels. */
const INK_CONTRAST = 24;
/** No character has fewer pixels. */
const MIN_INK_PIXELS = 8;

/** An upright grey page at a size that suits Tesseract. */
export interface Scan extends Size {
  data: Uint8Array;
  /** A guess. Tesseract scales its filters for noise and rules by it. */
  dpi: number;
}

/** The length in pixels that the page's longer side should have. */
export function readingLength(page: Pick<Page, 'width' | 'height' | 'unit' | 'dpi'>): number {
  const longSide = Math.max(page.width, page.height);
  const scaleTo = (pixels: number): number => Math.sqrt(pixels / (page.width * page.height));
  const natural = page.unit === 'pt' ? BEST_DPI / 72 : 1;
  const least = Math.min(scaleTo(MIN_PIXELS), MAX_ENLARGEMENT * natural);
  const sheet = page.dpi ? Math.min(BEST_DPI / page.dpi, scaleTo(MAX_SHEET_PIXELS)) : 0;
  const scale = Math.min(Math.max(natural, least), Math.max(scaleTo(MAX_PIXELS), sheet));
  return Math.min(Math.round(longSide * scale), MAX_SIDE);
}

/** Gives `undefined` for a blank page. */
export async function prepareScan(page: Page, turns: Turns): Promise<Scan | undefined> {
  const longSide = readingLength(page);
  // Turning before enlarging gives the same pixels whichever way up the page was scanned.
  let raster = await toGreyByBands(await page.render({ longSide, turns }));
  if (isBlank(raster)) return undefined;

  if (page.unit === 'px' && longSide > Math.max(raster.width, raster.height)) {
    const { fromSharp, toSharp } = await import('../raster.js');
    const size = fitSize(turnSize(page, turns), longSide);
    raster = await fromSharp(toSharp(raster).resize({ ...size, fit: 'fill', kernel: 'lanczos3' }));
  }
  const { width, height, data } = raster;
  const dpiAsLetter = Math.sqrt((width * height) / LETTER_SQUARE_INCHES);
  return { width, height, data, dpi: Math.round(Math.min(Math.max(dpiAsLetter, 150), BEST_DPI)) };
}

function isBlank({ data }: Raster): boolean {
  const counts = new Uint32Array(256);
  for (let i = 0; i < data.length; i++) counts[data[i]]++;
  const paper = counts.indexOf(Math.max(...counts));
  const ink = counts.filter((_, level) => Math.abs(level - paper) >= INK_CONTRAST);
  return ink.reduce((sum, count) => sum + count, 0) < MIN_INK_PIXELS;
}
