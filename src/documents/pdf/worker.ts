// The entry point of the thread that runs PDFium.
import { parentPort } from 'node:worker_threads';
import { causeOf, InputError } from '../../system/errors.js';
import { PdfFile } from './file.js';
import { heap } from './pdfium.js';
import { pack, type Reply, type Request } from './protocol.js';
import { renderPage } from './render.js';
import { readTextLayer } from './text-layer.js';

/** WebAssembly memory never shrinks, so only a new worker gives back what one huge page took. */
const SWOLLEN_HEAP_BYTES = 400e6;

const files = new Map<number, PdfFile>();

function perform({ document, origin, task }: Request): Reply['result'] {
  if (origin) files.set(document, new PdfFile(origin));
  const file = files.get(document);
  if (!file || task.kind === 'close') {
    files.delete(document);
    file?.close();
    return undefined;
  }
  switch (task.kind) {
    case 'count':
      return file.pageCount();
    case 'size':
      return file.pageSize(task.index);
    case 'render':
      return renderPage(file.page(task.index), task.size, task.turns);
    case 'text':
      return pack(readTextLayer(file.page(task.index)));
  }
}

function answer(request: Request): Reply {
  try {
    return { result: perform(request), isSpent: heap.bytes.length > SWOLLEN_HEAP_BYTES };
  } catch (error) {
    // Anything else stopped PDFium midway. It ends this thread, which is then replaced.
    if (!(error instanceof InputError)) throw error;
    return { error: causeOf(error), isSpent: false };
  }
}

parentPort?.on('message', (request: Request) => {
  const reply = answer(request);
  const { result } = reply;
  const isRaster = typeof result === 'object' && 'data' in result;
  parentPort?.postMessage(reply, isRaster ? [result.data.buffer as ArrayBuffer] : []);
});
