import { statSync } from 'node:fs';
import { openDocument } from '../documents/open.js';
import type { WordSource } from '../documents/word-files/word-source.js';
import { orAbort } from '../system/abort.js';
import { InputError, UsageError } from '../system/errors.js';
import { lazy, type Lazy } from '../system/lazy.js';
import { parseOptions } from '../tasks/options.js';
import { Calls } from './calls.js';
import { adopt, listEntries, pathOf, type Entry, type Input } from './inputs.js';
import { Models } from './models.js';
import {
  analyzeOptionsSchema,
  callOptionsSchema,
  PARTS,
  type AnalyzeOptions,
  type CallOptions,
} from './options.js';
import { parsePageRanges } from './page-ranges.js';
import { readPage } from './page-reader.js';
import { PageStream, type PageSteps } from './page-stream.js';
import type { DocumentResult, PageResult, StreamItem } from './result.js';

export type { Input };

const closedError = (): Error => new UsageError('this Analyzer is closed: open a new one');

/** Models that stay loaded for many documents, and serve many calls at once. Close it when done. */
export class Analyzer {
  private readonly options: AnalyzeOptions;
  private readonly models: Models;
  private readonly wordSource?: Lazy<WordSource>;
  private readonly calls = new Calls();
  private closing?: Promise<void>;

  /** Loads nothing until a call needs it. */
  constructor(options: AnalyzeOptions = {}) {
    this.options = parseOptions(analyzeOptionsSchema, options);
    const { pages, words } = this.options;
    parsePageRanges(pages);
    this.models = new Models(this.options);
    if (words === undefined) return;
    this.wordSource = lazy(async () =>
      (await import('../documents/word-files/word-source.js')).openWordSource(words),
    );
  }

  /** Loads what `options` ask for now, so that a bad model is known before the first document. */
  static async open(options?: AnalyzeOptions): Promise<Analyzer> {
    const analyzer = new Analyzer(options);
    try {
      await analyzer.wordsFor(analyzer.options);
      await analyzer.models.plan(analyzer.options.only);
      return analyzer;
    } catch (error) {
      await analyzer.close();
      throw error;
    }
  }

  /** Yields each page in order as it is done, and keeps none. A failure is yielded, not thrown. */
  async *stream(
    inputs: Input | readonly Input[],
    options: CallOptions = {},
  ): AsyncGenerator<StreamItem> {
    const given = options.signal instanceof AbortSignal ? options.signal : undefined;
    yield* this.calls.run(
      (signal) => this.pages(adopt([inputs].flat(), signal), options, signal),
      given,
    );
  }

  /** Yields each document whole. */
  async *documents(
    inputs: Input | readonly Input[],
    options?: CallOptions,
  ): AsyncGenerator<DocumentResult> {
    const pages: PageResult[] = [];
    for await (const item of this.stream(inputs, options)) {
      if (!item.page) yield item;
      else if (pages.push(item.page) === item.count)
        yield { source: item.source, pages: pages.splice(0) };
    }
  }

  /** One document. It throws an `InputError` if the file cannot be opened. */
  async analyze(
    file: Input,
    options?: CallOptions,
  ): Promise<{ source: string; pages: PageResult[] }> {
    const path = pathOf(file);
    if (path && statSync(path, { throwIfNoEntry: false })?.isDirectory()) {
      throw new UsageError(
        `${path}: it is a folder: give it to documents() or stream() of an Analyzer`,
      );
    }
    const results: DocumentResult[] = [];
    for await (const result of this.documents([file], options)) results.push(result);
    const [{ source, pages, error }] = results;
    if (!pages) throw new InputError(source ? `${source}: ${error}` : error);
    return { source, pages };
  }

  /** Calls that are still under way throw a `UsageError`. */
  close(): Promise<void> {
    return (this.closing ??= this.calls.stop(closedError()).then(() => this.models.close()));
  }

  private wordsFor({ only = PARTS }: CallOptions): Promise<WordSource> | undefined {
    return only.some((part) => part !== 'regions') ? this.wordSource?.get() : undefined;
  }

  private async *pages(
    inputs: readonly (string | Entry)[],
    given: CallOptions,
    signal: AbortSignal,
  ): AsyncGenerator<StreamItem> {
    if (this.closing) throw closedError();
    const { options } = this;
    const {
      only = options.only,
      pages = options.pages,
      password = options.password,
    } = parseOptions(callOptionsSchema, given);
    const choosePages = parsePageRanges(pages);
    const words = await this.wordsFor({ only });
    const plan = await this.models.plan(only);
    const entries = await listEntries(inputs, signal);
    if (entries.length > 1 && words?.isForOneDocument) {
      throw new UsageError(
        `${options.words}: it holds the words of one document: give a folder of word files`,
      );
    }
    const steps: PageSteps = {
      open: (content) => openDocument(content, { password, threads: options.threads }),
      choosePages,
      wordsFor: (source) => words?.forDocument(source),
      read: (page, wordFile) => readPage(page, plan, signal, wordFile),
    };
    let finished = 0;
    for await (const item of new PageStream(steps, signal).over(entries)) {
      signal.throwIfAborted();
      const share = item.page ? (item.index + 1) / item.count : 1;
      options.onProgress?.({ title: 'Analysing', done: finished + share, total: entries.length });
      if (share === 1) finished++;
      yield item;
    }
  }
}

/** Analyses one PDF or image. For many, keep an `Analyzer` open, which loads the models once. */
export async function analyze(
  file: Input,
  { signal, ...options }: AnalyzeOptions & CallOptions = {},
): ReturnType<Analyzer['analyze']> {
  const analyzer = new Analyzer(options);
  try {
    return await analyzer.analyze(file, { signal });
  } finally {
    await orAbort(analyzer.close(), signal instanceof AbortSignal ? signal : undefined);
  }
}
