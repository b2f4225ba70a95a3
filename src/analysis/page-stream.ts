// The documents of one call, as a stream of their pages.
import type { Document, Page } from '../documents/page.js';
import type { WordFile } from '../documents/word-files/word-file.js';
import { causeOf } from '../system/errors.js';
import { mapAhead } from '../system/pipeline.js';
import type { Entry } from './inputs.js';
import type { PageChoice } from './page-ranges.js';
import type { AnalyzedPage, FailedDocument, StreamItem } from './result.js';

/** How many pages are under way, so that decoding and OCR overlap with the models. */
const PAGES_AT_ONCE = 8;
const DOCUMENTS_AHEAD = 2;

export interface PageSteps {
  open(content: string | Uint8Array): Promise<Document>;
  choosePages: PageChoice;
  wordsFor(source: string): Promise<WordFile> | undefined;
  read(page: Page, wordFile?: WordFile): Promise<AnalyzedPage>;
}

interface OpenEntry {
  source: string;
  document: Document;
  numbers: number[];
  wordFile?: WordFile;
}

export class PageStream {
  private readonly documents = new Set<Document>();

  constructor(
    private readonly steps: PageSteps,
    private readonly signal: AbortSignal,
  ) {}

  /** However it ends, it leaves no document open. */
  async *over(entries: readonly Entry[]): AsyncGenerator<StreamItem> {
    const opened = mapAhead(entries, DOCUMENTS_AHEAD, (entry) => this.open(entry));
    try {
      yield* mapAhead(this.jobs(opened), PAGES_AT_ONCE, (job) => job());
    } finally {
      await Promise.all([...this.documents].map((document) => this.close(document)));
    }
  }

  private async open(entry: Entry): Promise<OpenEntry | FailedDocument> {
    this.signal.throwIfAborted();
    const { source } = entry;
    let document: Document | undefined;
    try {
      document = await this.steps.open(await entry.content());
      const numbers = this.steps.choosePages(document.pageCount);
      const wordFile = await this.steps.wordsFor(source);
      this.documents.add(document);
      return { source, document, numbers, wordFile };
    } catch (error) {
      await document?.close();
      return { source, error: causeOf(error) };
    }
  }

  private async close(document: Document): Promise<void> {
    if (this.documents.delete(document)) await document.close();
  }

  /** A job for each page. The last of a document's jobs to end closes it. */
  private async *jobs(
    entries: AsyncIterable<OpenEntry | FailedDocument>,
  ): AsyncGenerator<() => Promise<StreamItem>> {
    for await (const entry of entries) {
      if ('error' in entry) {
        yield () => Promise.resolve(entry);
        continue;
      }
      const { source, document, numbers, wordFile } = entry;
      let left = numbers.length;
      for (const [index, number] of numbers.entries()) {
        yield async () => {
          this.signal.throwIfAborted();
          const page = await document
            .page(number)
            .then((page) => this.steps.read(page, wordFile))
            .catch((error: unknown) => ({ number, error: causeOf(error) }));
          if (--left === 0) await this.close(document);
          return { source, page, index, count: numbers.length };
        };
      }
    }
  }
}
