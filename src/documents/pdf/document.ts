import { availableParallelism } from 'node:os';
import { fitSize, type Size } from '../../geometry/box.js';
import { InputError } from '../../system/errors.js';
import { checkPageCount, checkPageNumber, LIMITS } from '../limits.js';
import type { Document, OpenOptions, Page } from '../page.js';
import type { Source } from '../source.js';
import { type PackedTextLayer, type Results, type Task, unpackWords } from './protocol.js';
import { PdfThread } from './thread.js';

type Run = <T extends Task>(task: T) => Promise<Results[T['kind']]>;

// A worker cannot run TypeScript, so this leads to the built file from src/ and from dist/ alike.
const WORKER = new URL('../../../dist/documents/pdf/worker.js', import.meta.url);
const THREADS = [0, 1].map(() => new PdfThread(WORKER, LIMITS.secondsPerPdfPage));
/** A shorter PDF is done before a second worker has started. */
const LONG_PDF_PAGES = 16;
/** A PDF that is given as bytes is copied to each worker. */
const MOST_BYTES_COPIED = 100e6;
let documentsOpened = 0;

export async function openPdf(source: Source, options: OpenOptions): Promise<Document> {
  const { password, threads = availableParallelism() } = options;
  const id = documentsOpened++;
  const origin = { handle: source.handle, size: source.size, password };
  const used = new Set<PdfThread>();
  let closing: Promise<void> | undefined;
  const runOn =
    (thread: PdfThread): Run =>
    (task) => {
      if (closing) return Promise.reject(new InputError('the PDF is closed'));
      used.add(thread);
      return thread.run(id, origin, task);
    };
  // The workers read through our descriptor, which must outlive the requests before this one.
  const close = (): Promise<void> =>
    (closing ??= Promise.allSettled(
      [...used].map((thread) => thread.run(id, origin, { kind: 'close' })),
    ).then(() => source.close()));

  try {
    const pageCount = await runOn(THREADS[0])({ kind: 'count' });
    checkPageCount(pageCount);
    const isCheapToShare = typeof source.handle === 'number' || source.size <= MOST_BYTES_COPIED;
    const workers =
      pageCount > LONG_PDF_PAGES && isCheapToShare ? Math.min(threads, THREADS.length) : 1;
    const page = async (number: number): Promise<Page> => {
      checkPageNumber(number, pageCount);
      const run = runOn(THREADS[(number - 1) % workers]);
      return pageOf(number, await run({ kind: 'size', index: number - 1 }), run);
    };
    return { pageCount, page, close };
  } catch (error) {
    await close();
    throw error;
  }
}

function pageOf(number: number, size: Size, run: Run): Page {
  const index = number - 1;
  let text: Promise<PackedTextLayer> | undefined;
  const readText = (): Promise<PackedTextLayer> => (text ??= run({ kind: 'text', index }));
  const aspect = Math.max(size.width / size.height, size.height / size.width);
  const longestSide = Math.floor(Math.sqrt(LIMITS.renderedPixels * aspect));
  return {
    number,
    ...size,
    unit: 'pt',
    render: ({ longSide, turns = 0 }) =>
      run({ kind: 'render', index, size: fitSize(size, Math.min(longSide, longestSide)), turns }),
    textLayer: async () => unpackWords(await readText()),
    textTurns: async () => (await readText()).turns,
  };
}
