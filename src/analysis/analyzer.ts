import { statSync } from 'node:fs';
import { openDocument } from '../documents/open.js';
import type { Document } from '../documents/page.js';
import { walk } from '../documents/walk.js';
import type { WordFile } from '../documents/word-files/word-file.js';
import type { WordSource } from '../documents/word-files/word-source.js';
import { causeOf, InputError, UsageError } from '../system/errors.js';
import { mapAhead } from '../system/pipeline.js';
import { parseOptions } from '../tasks/options.js';
import { analyzeOptionsSchema, PARTS, type AnalyzeOptions } from './options.js';
import { parsePageRanges, type PageChoice } from './page-ranges.js';
import { PageReader } from './page-reader.js';
import type { DocumentResult, FailedDocument, PageResult, StreamItem } from './result.js';

/** How many pages are under way, so that decoding and OCR overlap with the models. */
const PAGES_AT_ONCE = 8;
const DOCUMENTS_AHEAD = 2;

/** The path of a file or a folder, or the bytes of a file. */
export type Input = string | Uint8Array;

interface Entry {
  source: string;
  content: Input;
  error?: string;
}

interface OpenEntry {
  source: string;
  document: Document;
  numbers: number[];
  wordFile?: WordFile;
}

async function entriesOf(inputs: readonly Input[]): Promise<Entry[]> {
  const entries: Entry[] = [];
  for (const input of inputs) {
    if (input instanceof Uint8Array) entries.push({ source: '', content: input });
    else if (typeof input !== 'string') throw new UsageError('an input is a path or a Uint8Array');
    else
      for await (const { path, error } of walk([input]))
        entries.push({ source: path, content: path, error });
  }
  return entries;
}

/** Models that stay loaded for many documents. Close it when done. */
export class Analyzer {
  private closed = false;

  private constructor(
    private readonly options: AnalyzeOptions,
    private readonly choosePages: PageChoice,
    private readonly reader: PageReader,
    private readonly words?: WordSource,
  ) {}

  static async open(given: AnalyzeOptions = {}): Promise<Analyzer> {
    const options = parseOptions(analyzeOptionsSchema, given);
    const { only = PARTS, words } = options;
    const choosePages = parsePageRanges(options.pages);
    const source =
      words !== undefined && only.some((part) => part !== 'regions')
        ? await (await import('../documents/word-files/word-source.js')).openWordSource(words)
        : undefined;
    return new Analyzer(options, choosePages, await PageReader.open(options), source);
  }

  /** Yields each page in order as it is done, and keeps none. A failure is yielded, not thrown. */
  async *stream(inputs: Input | readonly Input[]): AsyncGenerator<StreamItem> {
    if (this.closed) throw new UsageError('this Analyzer is closed: open a new one');
    const entries = await entriesOf([inputs].flat());
    if (entries.length > 1 && this.words?.isForOneDocument) {
      throw new UsageError(
        `${this.options.words}: it holds the words of one document: give a folder of word files`,
      );
    }
    const open = new Set<Document>();
    const opened = mapAhead(entries, DOCUMENTS_AHEAD, (entry) => this.openEntry(entry, open));
    let finished = 0;
    try {
      for await (const item of mapAhead(this.pageJobs(opened, open), PAGES_AT_ONCE, (job) =>
        job(),
      )) {
        const share = item.page ? (item.index + 1) / item.count : 1;
        this.options.onProgress?.({
          title: 'Analysing',
          done: finished + share,
          total: entries.length,
        });
        if (share === 1) finished++;
        yield item;
      }
    } finally {
      await Promise.all([...open].map((document) => document.close()));
    }
  }

  /** Yields each document whole. */
  async *documents(inputs: Input | readonly Input[]): AsyncGenerator<DocumentResult> {
    const pages: PageResult[] = [];
    for await (const item of this.stream(inputs)) {
      if (!item.page) yield item;
      else if (pages.push(item.page) === item.count)
        yield { source: item.source, pages: pages.splice(0) };
    }
  }

  /** One document. It throws an `InputError` if the file cannot be opened. */
  async analyze(file: Input): Promise<{ source: string; pages: PageResult[] }> {
    if (typeof file === 'string' && statSync(file, { throwIfNoEntry: false })?.isDirectory()) {
      throw new UsageError(
        `${file}: it is a folder: give it to documents() or stream() of an Analyzer`,
      );
    }
    const results: DocumentResult[] = [];
    for await (const result of this.documents(file)) results.push(result);
    const [{ source, pages, error }] = results;
    if (!pages) throw new InputError(source ? `${source}: ${error}` : error);
    return { source, pages };
  }

  async close(): Promise<void> {
    if (this.closed) return;
    this.closed = true;
    await this.reader.close();
  }

  private async openEntry(
    { source, content, error }: Entry,
    open: Set<Document>,
  ): Promise<OpenEntry | FailedDocument> {
    if (error) return { source, error };
    let document: Document | undefined;
    try {
      document = await openDocument(content, this.options);
      const numbers = this.choosePages(document.pageCount);
      const wordFile = await this.words?.forDocument(source);
      open.add(document);
      return { source, document, numbers, wordFile };
    } catch (error) {
      await document?.close();
      return { source, error: causeOf(error) };
    }
  }

  /** A job for each page. The last of a document's jobs to end closes it. */
  private async *pageJobs(
    entries: AsyncIterable<OpenEntry | FailedDocument>,
    open: Set<Document>,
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
          const page = await document
            .page(number)
            .then((page) => this.reader.read(page, wordFile))
            .catch((error: unknown) => ({ number, error: causeOf(error) }));
          if (--left === 0 && open.delete(document)) await document.close();
          return { source, page, index, count: numbers.length };
        };
      }
    }
  }
}

/** Analyses one PDF or image. For many, keep an `Analyzer` open, which loads the models once. */
export async function analyze(
  file: Input,
  options?: AnalyzeOptions,
): ReturnType<Analyzer['analyze']> {
  const analyzer = await Analyzer.open(options);
  try {
    return await analyzer.analyze(file);
  } finally {
    await analyzer.close();
  }
}
