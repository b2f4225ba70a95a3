import { fitSize, type Size } from '../../geometry/box.js';
import { InputError } from '../../system/errors.js';
import { checkPageCount, checkPageNumber, LIMITS } from '../limits.js';
import type { Document, Page } from '../page.js';
import type { Source } from '../source.js';
import { type PackedTextLayer, type Results, type Task, unpackWords } from './protocol.js';
import { PdfThread } from './thread.js';

type Run = <T extends Task>(task: T) => Promise<Results[T['kind']]>;

// A worker cannot run TypeScript, so this leads to the built file from src/ and from dist/ alike.
const WORKER = new URL('../../../dist/documents/pdf/worker.js', import.meta.url);
const thread = new PdfThread(WORKER, LIMITS.secondsPerPdfPage);
let documentsOpened = 0;

export async function openPdf(source: Source, password?: string): Promise<Document> {
  const id = documentsOpened++;
  const origin = { handle: source.handle, size: source.size, password };
  let closing: Promise<void> | undefined;
  const run: Run = (task) =>
    closing ? Promise.reject(new InputError('the PDF is closed')) : thread.run(id, origin, task);
  // The worker reads through our descriptor, which must outlive the requests before this one.
  const release = (): Promise<void> => source.close();
  const close = (): Promise<void> => (closing ??= run({ kind: 'close' }).then(release, release));

  try {
    const pageCount = await run({ kind: 'count' });
    checkPageCount(pageCount);
    const page = async (number: number): Promise<Page> => {
      checkPageNumber(number, pageCount);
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
