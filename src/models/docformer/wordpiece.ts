import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { Tokenizer } from '@huggingface/tokenizers';
import { causeOf, InputError } from '../../system/errors.js';
import { VOCABULARY_FILE } from '../../weights/text-encoder.js';

const SPECIAL_TOKENS = ['[CLS]', '[SEP]', '[UNK]', '[MASK]'];
const CACHED_WORDS = 50_000;
/** BERT sets each ideograph apart, and the library misses those beyond the basic plane. */
const RARE_IDEOGRAPH = /[\u{20000}-\u{2a6df}\u{2a700}-\u{2ceaf}\u{2f800}-\u{2fa1f}]/gu;

/** What is used of the library's class, whose own declarations Node's resolution cannot follow. */
interface Encoder {
  encode: (text: string) => { ids: number[] };
}
const BertEncoder = Tokenizer as new (description: object, settings: object) => Encoder;

/** BERT's tokenizer, a word at a time. A word that spells a special token is ordinary text. */
export class WordPiece {
  readonly cls: number;
  readonly sep: number;
  readonly unknown: number;
  readonly mask: number;
  private readonly encoder: Encoder;
  private readonly cache = new Map<string, number[]>();

  constructor(
    readonly vocabulary: readonly string[],
    readonly lowerCase = true,
  ) {
    [this.cls, this.sep, this.unknown, this.mask] = SPECIAL_TOKENS.map((token) => {
      if (!vocabulary.includes(token)) throw new InputError(`the vocabulary has no ${token}`);
      return vocabulary.indexOf(token);
    });
    const description = {
      added_tokens: [],
      normalizer: {
        type: 'BertNormalizer',
        clean_text: true,
        handle_chinese_chars: true,
        lowercase: lowerCase,
      },
      pre_tokenizer: { type: 'BertPreTokenizer' },
      model: {
        type: 'WordPiece',
        vocab: Object.fromEntries(vocabulary.map((piece, id) => [piece, id])),
        unk_token: '[UNK]',
        continuing_subword_prefix: '##',
      },
      post_processor: null,
      decoder: null,
    };
    this.encoder = new BertEncoder(description, {});
  }

  /** Never empty, so that every word has a token to carry its label. */
  encode(word: string): number[] {
    let pieces = this.cache.get(word);
    if (!pieces) {
      pieces = this.cut(word);
      if (this.cache.size >= CACHED_WORDS) this.cache.clear();
      this.cache.set(word, pieces);
    }
    return [...pieces];
  }

  private cut(word: string): number[] {
    // Hugging Face lowers each letter on its own, so a capital sigma never takes its final form.
    const text = this.lowerCase ? word.replaceAll('Σ', 'σ') : word;
    const { ids } = this.encoder.encode(text.replace(RARE_IDEOGRAPH, ' $& '));
    return ids.length > 0 ? ids : [this.unknown];
  }
}

/** The pieces in a folder's `vocab.txt`, in the order of their ids. */
export async function readVocabulary(folder: string): Promise<string[]> {
  const path = join(folder, VOCABULARY_FILE);
  const text = await readFile(path, 'utf8').catch((error: unknown) => {
    throw new InputError(`${path}: cannot read the model's vocabulary: ${causeOf(error)}`);
  });
  const pieces = text.replace(/\r?\n$/, '').split(/\r?\n/);
  const missing = SPECIAL_TOKENS.find((token) => !pieces.includes(token));
  if (missing) throw new InputError(`${path}: not a WordPiece vocabulary: it has no ${missing}`);
  return pieces;
}
