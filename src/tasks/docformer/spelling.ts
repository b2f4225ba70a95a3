import type { Word } from '../../documents/page.js';
import type { WordPiece } from '../../models/docformer/wordpiece.js';
import { InputError } from '../../system/errors.js';

/** A page is in a script that the model cannot read. */
export class SpellingError extends InputError {}

const FEWEST_WORDS = 3;

/** An English vocabulary has single letters of many scripts, which spell a word but tell nothing of it. */
function isUnspelt(text: string, tokenizer: WordPiece): boolean {
  const pieces = tokenizer.encode(text);
  const foreign = text.match(/(?!\p{Script=Latin})\p{L}/gu)?.length ?? 0;
  const isByLetters = foreign > 1 && pieces.length >= 0.75 * foreign;
  // Vocabularies that are made for Chinese spell it one character a piece too.
  const knowsChinese = (): boolean => !tokenizer.encode('报告发票').includes(tokenizer.unknown);
  return (
    pieces.includes(tokenizer.unknown) ||
    (isByLetters && !(/\p{Script=Han}/u.test(text) && knowsChinese()))
  );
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
