// A page's words as one text, in which values are sought.
import type { Word } from '../../documents/page.js';
import type { Span } from './mentions.js';

/** A run of letters or of digits. In scripts that have no spaces, each character is one. */
const TOKEN =
  /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]|(?:(?![\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}])\p{L}\p{M}*)+|\p{N}+/gu;

export interface Token extends Span {
  /** In small letters, with no accents. */
  letters: string;
}

export function tokensOf(text: string): Token[] {
  return Array.from(text.matchAll(TOKEN), ({ 0: token, index }) => ({
    start: index,
    end: index + token.length,
    letters: token.normalize('NFKD').replace(/\p{M}/gu, '').toUpperCase().toLowerCase(),
  }));
}

/** A text's letters and digits alone, as they compare. */
export function lettersOf(text: string): string {
  return tokensOf(text)
    .map(({ letters }) => letters)
    .join('');
}

export class PageText {
  /** The words, with a space between them. */
  readonly text: string;
  readonly tokens: Token[];
  /** The word that each character of `text` is in, or follows. */
  private readonly owners: number[];
  private readonly letters: string;
  /** The token that starts at an offset in `letters`; at the end, the number of tokens. */
  private readonly tokenAt = new Map<number, number>();
  private readonly scans = new Map<unknown, Span[]>();

  constructor(words: readonly Word[]) {
    const texts = words.map(({ text }) => text.normalize('NFKC'));
    this.text = texts.join(' ');
    this.owners = texts.flatMap((text, word) => Array<number>(text.length + 1).fill(word));
    this.tokens = tokensOf(this.text);
    let letters = '';
    for (const [index, token] of this.tokens.entries()) {
      this.tokenAt.set(letters.length, index);
      letters += token.letters;
    }
    this.tokenAt.set(letters.length, this.tokens.length);
    this.letters = letters;
  }

  /** What `find` finds in the text. It runs once, however many values ask. */
  scan<T extends Span>(find: (text: string) => T[]): T[] {
    if (!this.scans.has(find)) this.scans.set(find, find(this.text));
    return this.scans.get(find) as T[];
  }

  /** The runs of whole tokens that spell `letters`, which is not empty. */
  spelling(letters: string): Span[] {
    const spans: Span[] = [];
    let at = -1;
    while ((at = this.letters.indexOf(letters, at + 1)) >= 0) {
      const [first, next] = [this.tokenAt.get(at), this.tokenAt.get(at + letters.length)];
      if (first === undefined || next === undefined) continue;
      spans.push({ start: this.tokens[first].start, end: this.tokens[next - 1].end });
    }
    return spans;
  }

  /** The words that hold any part of a span. */
  wordsOf({ start, end }: Span): number[] {
    const [first, last] = [this.owners[start], this.owners[end - 1]];
    return Array.from({ length: last - first + 1 }, (_, index) => first + index);
  }
}
