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
/** A smaller image is a figure in a typeset page, unless next to nothing else is there. */
const SCAN_SHARE = 0.6;
/** A receipt or a card on a sheet, with a header or a footer and no caption. */
const SMALL_SCAN = { share: 0.08, words: 30, bodyWords: 4 };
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
  const isBare = bodyWords <= SMALL_SCAN.bodyWords;
  const mayBeScan =
    imageShare >= SCAN_SHARE ||
    (imageShare >= SMALL_SCAN.share && isBare && printed.length <= SMALL_SCAN.words);
  if (!mayBeScan && outlineSegments < OUTLINE_SEGMENTS) return false;
  const { inside, outside } = countStrokes(page, words);
  // Text in the margins explains nothing of the body; shapes are more often logos than letters.
  return outside > inside * (isBare ? 0.5 : mayBeScan ? 1 : 2);
}
