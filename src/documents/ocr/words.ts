import type { Word } from '../page.js';
import { evenLighting } from './lighting.js';
import type { Scan } from './prepare.js';
import type { Line, Recognize } from './tesseract.js';

/**
 * Tesseract's boxes touch the ink, so a hyphen's is a sliver. People and PDF text layers leave a
 * margin, and models are trained on their boxes. In row heights; a space is about 0.25.
 */
const MARGIN_ACROSS = 0.1;
const MARGIN_DOWN = 0.15;

const SURE_CONFIDENCE = 60;
const FEW_WORDS = 10;
/** Amounts, codes and addresses are in no dictionary, and can be right with no confidence. */
const CODE_OR_ADDRESS = /\p{N}.*\p{N}|\p{L}[@./]\p{L}/u;
const LETTER_OR_DIGIT = /[\p{L}\p{N}]/u;
const BARS = /[Iil|]{4}/;

type Reading = Line['words'][number];

/** The words of a scan in reading order, with boxes in its pixels. */
export function readWords(scan: Scan, recognize: Recognize): Word[] {
  let lines = recognize(scan);
  // In a photo, Tesseract's one threshold can part the paper from the table or a shadow, and lose the ink.
  if (countSure(lines) < FEW_WORDS) {
    const second = recognize(evenLighting(scan));
    if (countSure(second) > countSure(lines)) lines = second;
  }
  return lines.flatMap(wordsOfLine);
}

function isSure({ text, confidence }: Reading): boolean {
  return confidence >= SURE_CONFIDENCE && LETTER_OR_DIGIT.test(text);
}

function countSure(lines: Line[]): number {
  return lines.flatMap(({ words }) => words).filter(isSure).length;
}

/**
 * Bar codes, rules and halftones come out as letters with no confidence. Among words that are
 * sure, such letters are more often a real word misread, and its box is still of use.
 */
function isNoise({ text, confidence }: Reading, inText: boolean): boolean {
  if (text.trim() === '') return true;
  if (confidence >= 1 || CODE_OR_ADDRESS.test(text)) return false;
  return !inText || BARS.test(text) || !LETTER_OR_DIGIT.test(text);
}

function wordsOfLine({ words, rowAttributes: { rowHeight } }: Line): Word[] {
  const across = MARGIN_ACROSS * rowHeight;
  const down = MARGIN_DOWN * rowHeight;
  const inText = words.some(isSure);
  return words
    .filter((word) => !isNoise(word, inText))
    .map(({ text, bbox: [x1, y1, x2, y2] }) => ({
      text: text.trim(),
      box: [x1 - across, y1 - down, x2 + across, y2 + down],
    }));
}
