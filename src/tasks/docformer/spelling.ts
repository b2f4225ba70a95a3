import type { Word } from '../../documents/page.js';
import type { WordPiece } from '../../models/docformer/wordpiece.js';
import { InputError } from '../../system/errors.js';

/** A page is in a script that the model cannot read. */
export class SpellingError extends InputError {}

const FEWEST_WORDS = 3;

/** Scripts in which one character is a syllable, and rightly a piece of its own. */
const SYLLABIC = /[\p{Script=Han}\p{Script=Hangul}\p{Script=Hiragana}\p{Script=Katakana}]/u;

/** An English vocabulary has single letters of many scripts, which spell a word but tell nothing of it. */
function isUnspelt(text: string, tokenizer: WordPiece): boolean {
  const foreign = text.replace(/\p{Script=Latin}|\P{L}/gu, '');
  const letters = [...foreign].length;
  const piecesALetter = SYLLABIC.test(foreign) ? 1.5 : 0.75;
  const isByLetters = letters > 1 && tokenizer.encode(foreign).length >= piecesALetter * letters;
  return isByLetters || tokenizer.encode(text).includes(tokenizer.unknown);
}

/** Throws if the vocabulary cannot spell most of a page's words. */
export function checkSpelling(words: readonly Word[], tokenizer: WordPiece): void {
  const written = words.filter(({ text }) => /\p{L}/u.test(text));
  const unspelt = written.filter(({ text }) => isUnspelt(text, tokenizer));
  if (unspelt.length < FEWEST_WORDS || unspelt.length <= written.length / 2) return;
  throw new SpellingError(
    `the model's vocabulary cannot spell ${unspelt.length} of its ${written.length} words, such as "${unspelt[0].text}": ` +
      'train a model for this language, --from google-bert/bert-base-multilingual-cased',
  );
}
