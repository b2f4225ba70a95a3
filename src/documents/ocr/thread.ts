import { Worker } from 'node:worker_threads';
import { orAbort } from '../../system/abort.js';
import { causeOf, InputError } from '../../system/errors.js';
import type { Word } from '../page.js';
import type { Language } from './languages.js';
import type { Scan } from './prepare.js';

export interface ThreadSettings {
  script: URL;
  /** WebAssembly memory never shrinks, so a worker is replaced after this many pages. */
  pagesPerWorker: number;
  secondsPerPage: number;
}

const DEFAULTS: ThreadSettings = {
  // A worker cannot run TypeScript, so this leads to the built file from src/ and from dist/ alike.
  script: new URL('../../../dist/documents/ocr/worker.js', import.meta.url),
  pagesPerWorker: 50,
  secondsPerPage: 300,
};

/** Reads one scan at a time, on a worker that is started on demand and replaced when it fails. */
export class OcrThread {
  private readonly settings: ThreadSettings;
  private worker?: Worker;
  private pagesRead = 0;

  constructor(
    private readonly languages: Language[],
    settings: Partial<ThreadSettings> = {},
  ) {
    this.settings = { ...DEFAULTS, ...settings };
  }

  /** Tesseract cannot be interrupted, so an abort costs the worker. */
  async recognize(scan: Scan, signal?: AbortSignal): Promise<Word[]> {
    signal?.throwIfAborted();
    try {
      const words = await orAbort(this.ask((this.worker ??= this.start()), scan), signal);
      if (++this.pagesRead >= this.settings.pagesPerWorker) await this.stop();
      return words;
    } catch (error) {
      await this.stop();
      signal?.throwIfAborted();
      throw new InputError(`OCR failed (${causeOf(error)}): give this page's words with --words`, {
        cause: error,
      });
    }
  }

  async stop(): Promise<void> {
    const { worker } = this;
    this.worker = undefined;
    this.pagesRead = 0;
    await worker?.terminate();
  }

  private start(): Worker {
    // The parent's flags, such as a TypeScript loader or --input-type, do not suit a worker.
    const worker = new Worker(this.settings.script, { workerData: this.languages, execArgv: [] });
    // `ask` reports errors. Without a listener, a late one would end the process.
    worker.on('error', () => {});
    return worker;
  }

  /** Only the timer keeps the process alive, so an idle worker never does. */
  private ask(worker: Worker, scan: Scan): Promise<Word[]> {
    const { secondsPerPage } = this.settings;
    return new Promise((resolve, reject) => {
      const settle = (outcome: Word[] | Error): void => {
        clearTimeout(timer);
        worker.off('message', settle).off('error', settle).off('exit', onExit);
        if (Array.isArray(outcome)) resolve(outcome);
        else reject(outcome);
      };
      const onExit = (): void => settle(new Error('its worker stopped'));
      const onTimeout = (): void => settle(new Error(`it took over ${secondsPerPage} s`));
      const timer = setTimeout(onTimeout, secondsPerPage * 1000);
      worker.on('message', settle).on('error', settle).on('exit', onExit).unref();
      worker.postMessage(scan);
    });
  }
}
