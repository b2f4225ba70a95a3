// Tells text from what a font with a missing or wrong character map decodes to.
import type { Word } from '../page.js';
import type { Glyph } from './words.js';

/** The share of a page's characters that may be unreadable: symbols, icons, a formula. */
const TOLERATED = 0.3;
/** Fewer characters than this say nothing by their frequencies. */
const LEAST_TO_JUDGE = 40;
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
  return printed >= LEAST_TO_JUDGE && isJumble(words.map(({ text }) => text).join(''));
}

/** Some fonts, TeX's bitmaps among them, name no characters but number their glyphs as ASCII. */
function readsAsLatin(text: string): boolean {
  return shareOf(text, /[a-z]/g) >= 0.5 && shareOf(text, /[aeiou]/g) >= 0.22;
}

/** Tables of prices use a few symbols often, and program code uses many among ordinary words. */
function isJumble(text: string): boolean {
  if (shareOf(text, ACCENTED) > 0.6) return true;
  const symbols = text.match(STRAY_SYMBOLS) ?? [];
  if (symbols.length < 0.12 * text.length) return false;
  const counts = new Map<string, number>();
  for (const symbol of symbols) counts.set(symbol, (counts.get(symbol) ?? 0) + 1);
  const frequent = [...counts.values()].filter((count) => count > 1 + 0.005 * text.length);
  return frequent.length >= 6 && shareOf(text, /[\p{Ll}\p{Lo}]/gu) < 0.2;
}

function shareOf(text: string, pattern: RegExp): number {
  return (text.match(pattern)?.length ?? 0) / text.length;
}
