// The words of a data set's pages. OCR takes a second a page, so what it reads is kept on the disk.
import { createHash } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { z } from 'zod';
import type { Ocr } from '../documents/ocr/ocr.js';
import type { Word } from '../documents/page.js';
import { writeAtomically } from '../system/atomic-write.js';
import { cacheFolder, dropOldest, makePrivateFolder } from '../system/cache.js';
import { readJson } from '../system/files.js';
import type { PageWords } from './docformer/text-page.js';
import { openOcr } from './ocr.js';
import type { CommonOptions } from './options.js';
import type { UprightPage } from './upright-page.js';

/** The release in which OCR last came to read the same pixels otherwise. */
const OCR_RELEASE = '0.1.0';
const CACHE_BYTES = 2e9;
const KEPT_DIGESTS = 64;
const ENTRY = /^[0-9a-f]{32}\.words$/;
const coordinate = z.number();
const wordsSchema = z.array(
  z.object({ text: z.string(), box: z.tuple([coordinate, coordinate, coordinate, coordinate]) }),
);

/** A document's path, or its bytes. */
type Content = string | Uint8Array;

async function digestOf(content: Content): Promise<string> {
  const hash = createHash('sha256');
  await pipeline(typeof content === 'string' ? createReadStream(content) : [content], hash);
  return hash.digest('hex');
}

export class WordCache {
  private readonly folder = join(cacheFolder(), 'words');
  private readonly digests = new Map<Content, Promise<string>>();
  private ocr?: Promise<Ocr>;

  constructor(private readonly options: CommonOptions) {}

  /** The text layer's words, or OCR's, in the page's shown frame. */
  async wordsOf(upright: UprightPage, content: Content): Promise<PageWords> {
    return {
      words: (await upright.page.textLayer()) ?? (await this.recognize(upright, content)),
      isOrdered: false,
    };
  }

  /** The pages of a long document come close together, so only the latest digests are kept. */
  private digestOf(content: Content): Promise<string> {
    const digest = this.digests.get(content) ?? digestOf(content);
    this.digests.delete(content);
    this.digests.set(content, digest);
    if (this.digests.size > KEPT_DIGESTS) this.digests.delete([...this.digests.keys()][0]);
    return digest;
  }

  /** A damaged or read-only cache costs only time. */
  private async recognize(upright: UprightPage, content: Content): Promise<Word[]> {
    const facts = [
      OCR_RELEASE,
      await this.digestOf(content),
      upright.page.number,
      this.options.languages,
    ];
    const entry = join(
      this.folder,
      `${createHash('sha256').update(JSON.stringify(facts)).digest('hex').slice(0, 32)}.words`,
    );
    const cached = wordsSchema.safeParse(await readJson(entry).catch(() => undefined));
    if (cached.success) return cached.data;
    this.ocr ??= openOcr(this.options);
    const words = await (await this.ocr).read(upright.page, await upright.turns());
    await makePrivateFolder(this.folder)
      .then(() => writeAtomically(entry, JSON.stringify(words)))
      .catch(() => {});
    return words;
  }

  async close(): Promise<void> {
    if (!this.ocr) return;
    await this.ocr.then((ocr) => ocr.close()).catch(() => {});
    await dropOldest(this.folder, ENTRY, CACHE_BYTES).catch(() => {});
  }
}

/** Lends a cache to `work`, and closes it after. */
export async function withWordCache<T>(
  options: CommonOptions,
  work: (cache: WordCache) => Promise<T>,
): Promise<T> {
  const cache = new WordCache(options);
  try {
    return await work(cache);
  } finally {
    await cache.close();
  }
}
