import { readFile, stat } from 'node:fs/promises';
import { causeOf, codeOf, InputError } from '../../system/errors.js';
import type { PageFrame, Word } from '../page.js';
import { type ListedPage, type Listing, NotWordFile } from './listing.js';
import { placeWords } from './placement.js';

/** A word file is parsed whole, in memory. */
export const MAX_WORD_FILE_BYTES = 200_000_000;

/** The words that another program found in a document. */
export class WordFile {
  constructor(
    readonly path: string,
    /** One for each document in the file. */
    readonly listings: readonly Listing[],
  ) {}

  /** The page's words in the file's order, with boxes in the page's frame and inside it. */
  wordsOf(page: PageFrame): Word[] {
    try {
      return placeWords(this.listedPage(page.number), page);
    } catch (error) {
      throw named(error, this.path);
    }
  }

  private listedPage(number: number): ListedPage {
    if (this.listings.length > 1) {
      throw new InputError(
        `it holds ${this.listings.length} documents: choose one with openWordSource`,
      );
    }
    const pages = this.listings[0].pages.filter((page) => page.number === number);
    if (pages.length === 1) return pages[0];
    throw new InputError(
      pages.length === 0
        ? `it has no words for page ${number}: give a file that has, or leave the page out with --pages`
        : `it lists page ${number} ${pages.length} times: keep one`,
    );
  }
}

/** Reads hOCR, ALTO, Tesseract TSV, SROIE lines or one of the JSON formats, known by content. */
export async function readWordFile(path: string): Promise<WordFile> {
  try {
    return new WordFile(path, await parseByContent(await readText(path)));
  } catch (error) {
    throw named(error, path);
  }
}

async function readText(path: string): Promise<string> {
  if ((await stat(path)).size > MAX_WORD_FILE_BYTES) {
    throw new InputError(`it is over the limit of ${MAX_WORD_FILE_BYTES / 1e6} MB: split it`);
  }
  return new TextDecoder('utf-8', { fatal: true }).decode(await readFile(path));
}

async function parseByContent(text: string): Promise<Listing[]> {
  if (text.trim() === '') throw new NotWordFile('the file is empty: export it again');
  if (/^\s*(\{|\[\s*[{\]])/.test(text)) return (await import('./json.js')).parseJson(text);
  if (/^\s*</.test(text)) return [(await import('./markup.js')).parseMarkup(text)];
  return [(await import('./tables.js')).parseTable(text)];
}

function named(error: unknown, path: string): InputError {
  if (codeOf(error) === 'ERR_ENCODING_INVALID_ENCODED_DATA') {
    return new NotWordFile(`${path}: it is not UTF-8 text: save the words as UTF-8`);
  }
  const Kind = error instanceof NotWordFile ? NotWordFile : InputError;
  return new Kind(`${path}: ${causeOf(error)}`, { cause: error });
}
