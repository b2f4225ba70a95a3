// One pass over the pages of a corpus. No page is decoded here, so passing over one is cheap.
import { openDocument } from '../../documents/open.js';
import type { OpenOptions } from '../../documents/page.js';
import type { WalkEntry } from '../../documents/walk.js';
import { causeOf } from '../../system/errors.js';
import type { Random } from '../../tensor/random.js';
import { corpusFiles } from './files.js';
import { interleave, shuffle } from './mixing.js';
import { membersOf, SHARD_EXTENSION, type Member } from './shards.js';

const DOCUMENTS_AT_ONCE = 16;
const SHUFFLED_PAGES = 256;
/** A page of a shard holds its document's bytes, and takes the room of one more for each so many. */
const BYTES_A_PLACE = 1e6;
const ONE_PAGE = /\.(png|jpe?g|jpe|jfif|bmp)$/i;

export interface CorpusPage {
  path: string;
  /** The document itself, if it lies in a shard. */
  bytes?: Uint8Array;
  page: number;
}

export interface CorpusOptions extends OpenOptions {
  /** Hears of each file that cannot be opened, on every pass. */
  onProblem: (problem: string) => void;
}

async function countPages(content: string | Uint8Array, options: OpenOptions): Promise<number> {
  const document = await openDocument(content, options);
  await document.close();
  return document.pageCount;
}

async function* pagesOf(
  { path, bytes, error }: Member,
  random: Random,
  options: CorpusOptions,
): AsyncGenerator<CorpusPage> {
  if (error) return options.onProblem(`${path}: ${error}`);
  let count: number;
  try {
    count = ONE_PAGE.test(path) ? 1 : await countPages(bytes ?? path, options);
  } catch (cause) {
    return options.onProblem(`${path}: ${causeOf(cause)}`);
  }
  yield* random.shuffled(Array.from({ length: count }, (_, at) => ({ path, bytes, page: at + 1 })));
}

/** Every page once, in an order that `random` fixes. */
export function corpusPages(
  paths: readonly string[],
  random: Random,
  options: CorpusOptions,
): AsyncGenerator<CorpusPage> {
  async function* pagesIn(file: WalkEntry): AsyncGenerator<CorpusPage> {
    const isShard = !file.error && SHARD_EXTENSION.test(file.path);
    for await (const member of isShard ? membersOf(file.path) : [file])
      yield* pagesOf(member, random, options);
  }
  async function* streams(): AsyncGenerator<AsyncGenerator<CorpusPage>> {
    for await (const file of corpusFiles(paths, random)) yield pagesIn(file);
  }
  const pages = interleave(streams(), DOCUMENTS_AT_ONCE, random);
  const placesOf = ({ bytes }: CorpusPage): number =>
    1 + Math.floor((bytes?.length ?? 0) / BYTES_A_PLACE);
  return shuffle(pages, SHUFFLED_PAGES, random, placesOf);
}
