import { turnSize, type Size, type Turns } from '../../geometry/box.js';
import type { Raster } from '../page.js';
import type { PdfPage } from './file.js';
import { heap, pdfium, withMemory } from './pdfium.js';

const FORMAT_BGRX = 3;
const WHITE = 0xffffffff;
const WITH_ANNOTATIONS = 0x01;

export function renderPage(page: PdfPage, size: Size, turns: Turns = 0): Raster {
  const { width, height } = turnSize(size, turns);
  return withMemory(width * height * 4, (pixels) => {
    const bitmap = pdfium.FPDFBitmap_CreateEx(width, height, FORMAT_BGRX, pixels, width * 4);
    pdfium.FPDFBitmap_FillRect(bitmap, 0, 0, width, height, WHITE);
    pdfium.FPDF_RenderPageBitmap(bitmap, page.handle, 0, 0, width, height, turns, WITH_ANNOTATIONS);
    pdfium.FPDF_FFLDraw(
      page.form,
      bitmap,
      page.handle,
      0,
      0,
      width,
      height,
      turns,
      WITH_ANNOTATIONS,
    );
    pdfium.FPDFBitmap_Destroy(bitmap);
    const xrgb = heap.integers.subarray(pixels >> 2, (pixels >> 2) + width * height);
    const grey = greyOf(xrgb);
    return grey
      ? { width, height, channels: 1, data: grey }
      : { width, height, channels: 3, data: rgbOf(xrgb) };
  });
}

/** Gives up at the first pixel that has colour. */
function greyOf(xrgb: Int32Array): Uint8Array | undefined {
  const grey = new Uint8Array(xrgb.length);
  for (let at = 0; at < xrgb.length; at++) {
    const pixel = xrgb[at];
    if ((pixel ^ (pixel >> 8)) & 0xffff) return undefined;
    grey[at] = pixel;
  }
  return grey;
}

function rgbOf(xrgb: Int32Array): Uint8Array {
  const rgb = new Uint8Array(xrgb.length * 3);
  for (let from = 0, to = 0; from < xrgb.length; from++, to += 3) {
    const pixel = xrgb[from];
    rgb[to] = pixel >> 16;
    rgb[to + 1] = pixel >> 8;
    rgb[to + 2] = pixel;
  }
  return rgb;
}
