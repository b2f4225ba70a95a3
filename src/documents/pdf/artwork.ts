// What a page holds besides text, and whether that may be writing which the text layer lacks.
import { areaOf, type Box, clipBox, fitSize, scaleBox } from '../../geometry/box.js';
import { compose, type Matrix, transformBox } from '../../geometry/matrix.js';
import { toGrey } from '../grey.js';
import type { Word } from '../page.js';
import type { PdfPage } from './file.js';
import { heap, OBJECT_TYPES, out, outMatrix, pdfium } from './pdfium.js';
import { renderPage } from './render.js';

export interface Artwork {
  /** The images' area over the page's. Layers add up, so it can pass 1. */
  imageShare: number;
  /** The segments of filled shapes that are intricate enough to be letters. */
  outlineSegments: number;
}

/** A rectangle has 5 segments, and 9 to 13 with rounded corners; an "o" has 10 or more. */
const LEAST_LETTER_SEGMENTS = 10;
const PREVIEW_SIDE = 700;
/** Grey levels: writing is a sharp step down from light paper. */
const STROKE = { paper: 140, step: 40 };

export function surveyArtwork({ handle, size, toFrame }: PdfPage): Artwork {
  const artwork = { imageShare: 0, outlineSegments: 0 };
  const visit = (object: number, matrix: Matrix): void => {
    const type = pdfium.FPDFPageObj_GetType(object);
    if (type === OBJECT_TYPES.image) {
      const shown = clipBox(transformBox([0, 0, 1, 1], placementOf(object, matrix)), size);
      artwork.imageShare += areaOf(shown) / (size.width * size.height) || 0;
    } else if (type === OBJECT_TYPES.path) {
      const segments = pdfium.FPDFPath_CountSegments(object);
      if (segments >= LEAST_LETTER_SEGMENTS && isFilled(object))
        artwork.outlineSegments += segments;
    } else if (type === OBJECT_TYPES.form) {
      const inner = placementOf(object, matrix);
      const count = pdfium.FPDFFormObj_CountObjects(object);
      for (let at = 0; at < count; at++) visit(pdfium.FPDFFormObj_GetObject(object, at), inner);
    }
  };
  const count = pdfium.FPDFPage_CountObjects(handle);
  for (let at = 0; at < count; at++) visit(pdfium.FPDFPage_GetObject(handle, at), toFrame);
  return artwork;
}

function placementOf(object: number, parent: Matrix): Matrix {
  pdfium.FPDFPageObj_GetMatrix(object, out);
  return compose(outMatrix(), parent);
}

function isFilled(path: number): boolean {
  return pdfium.FPDFPath_GetDrawMode(path, out, out + 4) !== 0 && heap.integers[out >> 2] !== 0;
}

/** Counts the edges of dark strokes in a small rendering, inside the words' boxes and outside. */
export function countStrokes(page: PdfPage, words: Word[]): { inside: number; outside: number } {
  const preview = toGrey(renderPage(page, fitSize(page.size, PREVIEW_SIDE)));
  const { width, height, data } = preview;
  const isInside = new Uint8Array(data.length);
  for (const { box } of words) {
    const [x1, y1, x2, y2] = scaleBox(box, page.size, preview).map(Math.round) as Box;
    const [left, top, right, bottom] = clipBox([x1 - 1, y1 - 1, x2 + 1, y2 + 1], preview);
    for (let y = top; y < bottom; y++) isInside.fill(1, y * width + left, y * width + right);
  }
  const counts = [0, 0];
  for (let y = 1; y < height; y++) {
    for (let at = y * width + 1; at < (y + 1) * width; at++) {
      // A step both across and down is a curve or a corner, which ruled lines and frames lack.
      const paper = Math.min(data[at - 1], data[at - width]);
      if (paper >= STROKE.paper && paper - data[at] >= STROKE.step) counts[isInside[at]]++;
    }
  }
  return { inside: counts[1], outside: counts[0] };
}
