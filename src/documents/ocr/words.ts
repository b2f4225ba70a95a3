import type { Word } from '../page.js';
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

/** The words of a scan in reading order, with boxes in its pixels. */
export function readWords(scan: Scan, recognize: Recognize): Word[] {
  let lines = recognize(scan, 'otsu');
  // In a photo, one threshold can part the paper from the table or a shadow, and lose the ink.
  if (countSure(lines) < FEW_WORDS) {
    const second = recognize(scan, 'sauvola');
    if (countSure(second) > countSure(lines)) lines = second;
  }
  return lines.flatMap(wordsOfLine);
}

function countSure(lines: Line[]): number {
  return lines
    .flatMap(({ words }) => words)
    .filter(({ text, confidence }) => confidence >= SURE_CONFIDENCE && /[\p{L}\p{N}]/u.test(text))
    .length;
}

/** Bar codes, rules and halftones come out as letters with no confidence. */
function isNoise({ text, confidence }: Line['words'][number]): boolean {
  return text.trim() === '' || (confidence < 1 && !CODE_OR_ADDRESS.test(text));
}

function wordsOfLine({ words, rowAttributes: { rowHeight } }: Line): Word[] {
  const across = MARGIN_ACROSS * rowHeight;
  const down = MARGIN_DOWN * rowHeight;
  return words
    .filter((word) => !isNoise(word))
    .map(({ text, bbox: [x1, y1, x2, y2] }) => ({
      text: text.trim(),
      box: [x1 - across, y1 - down, x2 + across, y2 + down],
    }));
}
