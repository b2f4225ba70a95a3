import type { Word } from '../page.js';
import { countStrokes, surveyArtwork } from './artwork.js';
import type { PdfPage } from './file.js';
import { interleave, readFilledIn } from './filled-in.js';
import { isGarbage } from './garbage.js';
import { readGlyphs } from './glyphs.js';
import type { TextLayer } from './protocol.js';
import { type Glyph, wordsOf } from './words.js';

/** Stamps, headers and footers sit within this share of the page's edges. */
const MARGIN = 0.1;
/** A page with this many words between its margins is not a stamped scan. */
const BODY_WORDS = 60;
/** A caption's worth. With fewer words than this, even a small image may be the whole content. */
const CAPTION_WORDS = 5;
const IMAGE_SHARE = { page: 0.5, receipt: 0.08 };
/** About ten words drawn as shapes. */
const OUTLINE_SEGMENTS = 800;

/** The page's words, unless OCR would read it better. */
export function readTextLayer(page: PdfPage): TextLayer {
  const { glyphs, turns } = readGlyphs(page);
  const printed = wordsOf(glyphs, page.size);
  if (isGarbage(glyphs, printed)) return {};
  const filledIn = wordsOf(readFilledIn(page), page.size);
  const words = interleave(printed, filledIn, page.size, turns);
  if (!isOcrLayer(glyphs) && hasUnreadWriting(page, printed, words)) return {};
  return { words, turns };
}

function isOcrLayer(glyphs: Glyph[]): boolean {
  const invisible = glyphs.reduce((count, glyph) => count + Number(glyph.isInvisible), 0);
  return invisible >= 40 && invisible > glyphs.length / 2;
}

/** Whether images or outlines hold more writing than the words do. Only doubtful pages are drawn. */
function hasUnreadWriting(page: PdfPage, printed: Word[], words: Word[]): boolean {
  const { width, height } = page.size;
  const isInner = (position: number): boolean => position > MARGIN && position < 1 - MARGIN;
  const bodyWords = printed.filter(
    ({ box }) => isInner((box[0] + box[2]) / 2 / width) && isInner((box[1] + box[3]) / 2 / height),
  ).length;
  if (bodyWords >= BODY_WORDS) return false;

  const { imageShare, outlineSegments } = surveyArtwork(page);
  if (words.length === 0) return imageShare > 0 || outlineSegments > 0;
  const mayBeScan =
    imageShare >= (bodyWords < CAPTION_WORDS ? IMAGE_SHARE.receipt : IMAGE_SHARE.page);
  if (!mayBeScan && outlineSegments < OUTLINE_SEGMENTS) return false;
  const { inside, outside } = countStrokes(page, words);
  // Text in the margins alone explains nothing of the body, however much of it there is.
  return outside > inside * (bodyWords < CAPTION_WORDS ? 0.5 : mayBeScan ? 1 : 2);
}
