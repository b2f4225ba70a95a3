import { type Box, type Turns, unionOf } from '../../geometry/box.js';
import { compose, type Matrix, transformBox } from '../../geometry/matrix.js';
import type { PdfPage } from './file.js';
import { heap, out, outMatrix, outRectangle, pdfium } from './pdfium.js';
import type { Glyph } from './words.js';

/** What the glyphs of one text object share. */
interface Style {
  turns: Turns;
  isInvisible: boolean;
  /** Set for a font whose stated height is absurd: a line's usual extent, around the origin. */
  body?: Box;
  /** In the page's own coordinates. */
  isHorizontal: boolean;
}

const INVISIBLE_MODE = 3;
/** What PDFium puts in place of a hyphen that ends a line. */
const LINE_END_HYPHEN = 2;
/** In ems. */
const LINE = { ascent: 0.8, descent: 0.2, least: 0.5, most: 1.6 };

/** The glyphs on the visible page, in the frame that a viewer shows, and the way most of them run. */
export function readGlyphs(page: PdfPage): { glyphs: Glyph[]; turns: Turns } {
  const glyphs = readAsShown(page);
  const turns = commonestTurns(glyphs);
  if (turns === 0) return { glyphs, turns };
  // PDFium orders the pieces of a line as they are displayed, which is right only when upright.
  pdfium.FPDFPage_SetRotation(page.handle, (page.rotation + turns) % 4);
  const upright = readAsShown(page);
  pdfium.FPDFPage_SetRotation(page.handle, page.rotation);
  return { glyphs: upright, turns };
}

function commonestTurns(glyphs: Glyph[]): Turns {
  const counts = [0, 0, 0, 0];
  for (const { turns } of glyphs) counts[turns]++;
  return counts.indexOf(Math.max(...counts)) as Turns;
}

function readAsShown({ handle, size, toFrame }: PdfPage): Glyph[] {
  const text = pdfium.FPDFText_LoadPage(handle);
  const count = pdfium.FPDFText_CountChars(text);
  const glyphs: Glyph[] = [];
  let style: Style = { turns: 0, isInvisible: false, isHorizontal: true };
  let styledObject = 0;
  let startsWord = true;
  for (let index = 0; index < count; index++) {
    const code = pdfium.FPDFText_GetUnicode(text, index);
    if (code <= 32 && pdfium.FPDFText_IsGenerated(text, index) === 1) {
      startsWord = true;
      continue;
    }
    const object = pdfium.FPDFText_GetTextObject(text, index);
    if (object !== styledObject) style = styleAt(text, index, object, toFrame);
    styledObject = object;
    const box = transformBox(boxAt(text, index, style), toFrame);
    const x = (box[0] + box[2]) / 2;
    const y = (box[1] + box[3]) / 2;
    if (!(x >= 0 && x <= size.width && y >= 0 && y <= size.height)) {
      startsWord = true;
      continue;
    }
    const isHyphen = code === LINE_END_HYPHEN && pdfium.FPDFText_IsHyphen(text, index) === 1;
    glyphs.push({
      text: isHyphen ? '-' : String.fromCodePoint(code >= 0 && code <= 0x10ffff ? code : 0xfffd),
      box,
      turns: style.turns,
      startsWord,
      isInvisible: style.isInvisible,
      isUnmapped: pdfium.FPDFText_HasUnicodeMapError(text, index) === 1,
    });
    startsWord = isHyphen;
  }
  pdfium.FPDFText_ClosePage(text);
  return glyphs;
}

function styleAt(text: number, index: number, object: number, toFrame: Matrix): Style {
  const fontSize = pdfium.FPDFText_GetFontSize(text, index);
  pdfium.FPDFText_GetMatrix(text, index, out);
  const [a, b, c, d] = outMatrix();
  const emToPage: Matrix = [a * fontSize, b * fontSize, c * fontSize, d * fontSize, 0, 0];
  const [across, down] = compose(emToPage, toFrame);
  const turns = Math.abs(across) >= Math.abs(down) ? (across >= 0 ? 0 : 2) : down < 0 ? 1 : 3;
  const isInvisible = pdfium.FPDFTextObj_GetTextRenderMode(object) === INVISIBLE_MODE;

  pdfium.FPDFText_GetLooseCharBox(text, index, out);
  const [left, bottom, right, top] = outRectangle();
  const isHorizontal = Math.abs(a) >= Math.abs(b);
  const ems = (isHorizontal ? top - bottom : right - left) / Math.hypot(emToPage[2], emToPage[3]);
  const isSound = ems >= LINE.least && ems <= LINE.most;
  const body = isSound ? undefined : transformBox([0, -LINE.descent, 0, LINE.ascent], emToPage);
  return { turns, isInvisible, body, isHorizontal };
}

/** A glyph's advance by its font's height, in the page's own coordinates. */
function boxAt(text: number, index: number, { body, isHorizontal }: Style): Box {
  pdfium.FPDFText_GetLooseCharBox(text, index, out);
  const loose = outRectangle();
  if (!body) return loose;
  pdfium.FPDFText_GetCharBox(text, index, out, out + 16, out + 8, out + 24);
  pdfium.FPDFText_GetCharOrigin(text, index, out + 32, out + 40);
  const [left, bottom, right, top, x, y] = heap.doubles.subarray(out >> 3, (out >> 3) + 6);
  const advance: Box = isHorizontal ? [loose[0], y, loose[2], y] : [x, loose[1], x, loose[3]];
  return unionOf([[left, bottom, right, top], advance, transformBox(body, [1, 0, 0, 1, x, y])]);
}
