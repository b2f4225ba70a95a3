// Tells text from what a font with a missing or wrong character map decodes to.
import type { Word } from '../page.js';
import type { Glyph } from './words.js';

/** The share of a page's characters that may be unreadable: symbols, icons, a formula. */
const TOLERATED = 0.3;
const NO_CHARACTER = /(?![\t\n\r])[\p{Cc}\p{Co}\p{Cn}\ufffd]/u;
/** Rare in prose, and common when glyph numbers are taken for ASCII or Latin-1. */
const STRAY_SYMBOLS = /[!"#$%&*+;<=>?@\\^`{|}~\u00a1-\u00bf\u00d7\u00f7]/g;
const ACCENTED = /[\u00c0-\u00ff]/g;

export function isGarbage(glyphs: readonly Glyph[], words: readonly Word[]): boolean {
  let printed = 0;
  let unreadable = 0;
  let unmapped = '';
  for (const { text, isUnmapped } of glyphs) {
    if (text === ' ') continue;
    printed++;
    if (isUnmapped) unmapped += text;
    else if ((text < ' ' || text > '~') && NO_CHARACTER.test(text)) unreadable++;
  }
  if (!readsAsLatin(unmapped)) unreadable += unmapped.length;
  if (unreadable > TOLERATED * printed) return true;
  let jumbled = 0;
  for (const { text } of words) if (isJumble(text)) jumbled += text.length;
  return printed >= 20 && jumbled > TOLERATED * printed;
}

/** Some fonts, TeX's bitmaps among them, name no characters but number their glyphs as ASCII. */
function readsAsLatin(text: string): boolean {
  const share = (pattern: RegExp): number => (text.match(pattern)?.length ?? 0) / text.length;
  return share(/[a-z]/g) >= 0.5 && share(/[aeiou]/g) >= 0.22;
}

function isJumble(word: string): boolean {
  if (word.length < 3) return false;
  const symbols = word.match(STRAY_SYMBOLS);
  // Distinct ones, so that a row of stars is not a jumble.
  if (symbols && new Set(symbols).size >= 2 && symbols.length >= 0.35 * word.length) return true;
  return word.length >= 4 && (word.match(ACCENTED)?.length ?? 0) >= 0.75 * word.length;
}
