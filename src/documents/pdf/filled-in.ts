// What was typed into form fields and text boxes. PDFium's text layer leaves annotations out.
import { type Box, type Size, turnBox, type Turns } from '../../geometry/box.js';
import type { Word } from '../page.js';
import type { PdfPage } from './file.js';
import { readGlyphs } from './glyphs.js';
import { heap, OBJECT_TYPES, out, outRectangle, pdfium } from './pdfium.js';
import { type Glyph, shareLine } from './words.js';

const SUBTYPES = { freeText: 3, stamp: 13, widget: 20 };
const SHOWN_SUBTYPES = Object.values(SUBTYPES);
const NOT_SHOWN_FLAGS = 0b100011;
const FLATTENED = 1;

/** Whether a viewer draws text for the annotation, as if it were a part of the page. */
function showsText(page: number, index: number): boolean {
  const annotation = pdfium.FPDFPage_GetAnnot(page, index);
  const shows =
    SHOWN_SUBTYPES.includes(pdfium.FPDFAnnot_GetSubtype(annotation)) &&
    !(pdfium.FPDFAnnot_GetFlags(annotation) & NOT_SHOWN_FLAGS) &&
    indices(pdfium.FPDFAnnot_GetObjectCount(annotation)).some((at) =>
      hasText(pdfium.FPDFAnnot_GetObject(annotation, at)),
    );
  pdfium.FPDFPage_CloseAnnot(annotation);
  return shows;
}

function hasText(object: number): boolean {
  const type = pdfium.FPDFPageObj_GetType(object);
  if (type !== OBJECT_TYPES.form) return type === OBJECT_TYPES.text;
  return indices(pdfium.FPDFFormObj_CountObjects(object)).some((at) =>
    hasText(pdfium.FPDFFormObj_GetObject(object, at)),
  );
}

function indices(length: number): number[] {
  return Array.from({ length }, (_, index) => index);
}

/** Flattening turns annotations into content. It rewrites the page, so it is done to a copy. */
export function readFilledIn(page: PdfPage): Glyph[] {
  const annotations = indices(pdfium.FPDFPage_GetAnnotCount(page.handle));
  if (!annotations.some((index) => showsText(page.handle, index))) return [];
  const document = pdfium.FPDF_CreateNewDocument();
  heap.integers[out >> 2] = page.index;
  const isCopied = pdfium.FPDF_ImportPagesByIndex(document, page.document, out, 1, 0);
  const handle = isCopied && flatten(document) ? pdfium.FPDF_LoadPage(document, 0) : 0;
  let glyphs: Glyph[] = [];
  if (handle) {
    // The annotations are now the last object.
    for (let index = pdfium.FPDFPage_CountObjects(handle) - 2; index >= 0; index--) {
      pdfium.FPDFPageObj_SetIsActive(pdfium.FPDFPage_GetObject(handle, index), 0);
    }
    glyphs = readGlyphs({ ...page, document, handle }).glyphs;
    pdfium.FPDF_ClosePage(handle);
  }
  pdfium.FPDF_CloseDocument(document);
  return glyphs;
}

function flatten(document: number): boolean {
  const page = pdfium.FPDF_LoadPage(document, 0);
  if (!page) return false;
  for (const index of indices(pdfium.FPDFPage_GetAnnotCount(page)).reverse()) {
    if (!showsText(page, index)) pdfium.FPDFPage_RemoveAnnot(page, index);
  }
  pdfium.FPDF_GetPageBoundingBox(page, out);
  pdfium.FPDFPage_SetCropBox(page, ...outRectangle());
  const result = pdfium.FPDFPage_Flatten(page, 0);
  pdfium.FPDF_ClosePage(page);
  return result === FLATTENED;
}

/** Puts each filled-in phrase after the nearest printed one on its left or above it. */
export function interleave(printed: Word[], filledIn: Word[], frame: Size, turns: Turns): Word[] {
  if (filledIn.length === 0 || printed.length === 0) return [...printed, ...filledIn];
  const upright = ({ box }: Word): Box => turnBox(box, frame, turns);
  const labels = phrasesOf(printed, upright);
  const slots = labels.map(({ words }) => [...words]);
  let last: { box: Box; slot: number } | undefined;
  for (const { words, box } of phrasesOf(filledIn, upright)) {
    const distances = labels.map((label) => distanceBack(box, label.box));
    const least = distances.reduce((a, b) => Math.min(a, b));
    const continues = last && distanceBack(box, last.box) < Math.min(least, box[3] - box[1]);
    const slot = last && continues ? last.slot : distances.indexOf(least);
    slots[slot].push(...words);
    last = { box, slot };
  }
  return slots.flat();
}

/** Runs of words that follow each other closely on a line. */
function phrasesOf(words: Word[], upright: (word: Word) => Box): { words: Word[]; box: Box }[] {
  const phrases: { words: Word[]; box: Box }[] = [];
  for (const word of words) {
    const box = upright(word);
    const last = phrases.at(-1);
    const gap = last ? Math.max(box[0] - last.box[2], last.box[0] - box[2]) : Infinity;
    if (last && gap < box[3] - box[1] && shareLine(last.box, box)) {
      last.words.push(word);
      last.box[0] = Math.min(last.box[0], box[0]);
      last.box[2] = Math.max(last.box[2], box[2]);
    } else phrases.push({ words: [word], box });
  }
  return phrases;
}

/** How far back, leftwards or upwards, a label lies from a value. */
function distanceBack(value: Box, label: Box): number {
  const across = Math.max(0, value[0] - label[2]);
  if (label[0] > value[2]) return Infinity;
  // A label on the same line may be well to the left: values are set in a column of their own.
  if (shareLine(value, label)) return across / 8;
  return label[1] > value[1] ? Infinity : across + Math.max(0, value[1] - label[3]);
}
