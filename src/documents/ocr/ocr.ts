import { availableParallelism } from 'node:os';
import {
  areaOf,
  clipBox,
  oppositeTurns,
  scaleBox,
  turnBox,
  type Turns,
  turnSize,
} from '../../geometry/box.js';
import { UsageError } from '../../system/errors.js';
import { Gate } from '../../system/gate.js';
import type { Page, Word } from '../page.js';
import { DEFAULT_LANGUAGES, findLanguages } from './languages.js';
import { prepareScan } from './prepare.js';
import { OcrThread } from './thread.js';

export { checkLanguages } from './languages.js';

export const MAX_DEFAULT_WORKERS = 4;

export interface OcrOptions {
  /** Tesseract's codes, the main language first. English by default. */
  languages?: readonly string[];
  /** How many pages are read at once. By default one a core, up to four. */
  workers?: number;
}

/** Reads words from pixels with Tesseract. A worker starts only when a page is waiting for it. */
export class Ocr {
  private readonly threads: OcrThread[];
  /** A stack, so that calls made one after another keep to one warm worker. */
  private readonly idle: OcrThread[];
  private readonly gate: Gate;
  private closed = false;

  constructor(options: OcrOptions = {}) {
    const { workers = Math.min(availableParallelism(), MAX_DEFAULT_WORKERS) } = options;
    if (!Number.isInteger(workers) || workers < 1) {
      throw new UsageError(`OCR cannot have ${workers} workers: give a whole number from 1`);
    }
    const languages = findLanguages(options.languages ?? DEFAULT_LANGUAGES);
    this.threads = Array.from({ length: workers }, () => new OcrThread(languages));
    this.idle = [...this.threads];
    this.gate = new Gate(workers);
  }

  /** `turns` makes the page upright. The boxes are in the page's own frame. */
  read(page: Page, turns: Turns, signal?: AbortSignal): Promise<Word[]> {
    // Rendering waits for the thread, so that queued pages hold no pixels.
    return this.gate.run(async () => {
      const thread = this.idle.pop() as OcrThread;
      try {
        return await this.readOn(thread, page, turns, signal);
      } finally {
        this.idle.push(thread);
      }
    }, signal);
  }

  /** Stops the workers. Reads that have not finished are rejected. */
  async close(): Promise<void> {
    this.closed = true;
    await Promise.all(this.threads.map((thread) => thread.stop()));
  }

  private async readOn(
    thread: OcrThread,
    page: Page,
    turns: Turns,
    signal?: AbortSignal,
  ): Promise<Word[]> {
    this.checkOpen();
    const scan = await prepareScan(page, turns);
    if (!scan) return [];
    this.checkOpen();
    const upright = turnSize(page, turns);
    return (await thread.recognize(scan, signal))
      .map(({ text, box }) => {
        const turned = turnBox(scaleBox(box, scan, upright), upright, oppositeTurns(turns));
        return { text, box: clipBox(turned, page) };
      })
      .filter(({ box }) => areaOf(box) > 0);
  }

  private checkOpen(): void {
    if (this.closed) throw new UsageError('this Ocr is closed: make a new one');
  }
}
