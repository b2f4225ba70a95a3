import { writeFileSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { expect, onTestFinished, test } from 'vitest';
import { OcrThread } from '../../../src/documents/ocr/thread.js';
import { scratchFolder } from '../../scratch.js';

const scratch = scratchFolder();
const script = pathToFileURL(scratch('worker.mjs'));
writeFileSync(
  script,
  `import { parentPort } from 'node:worker_threads';
  let pages = 0;
  parentPort.on('message', (order) => {
    if (order === 'throw') throw new Error('out of memory');
    if (order === 'exit') process.exit(1);
    if (order !== 'hang') parentPort.postMessage([++pages]);
  });`,
);

function threadWith(settings, languages = []) {
  const thread = new OcrThread(languages, settings);
  onTestFinished(() => thread.stop());
  return thread;
}

test('replaces its worker after a number of pages', async () => {
  const thread = threadWith({ script, pagesPerWorker: 2 });
  const counts = [];
  for (let page = 0; page < 5; page++) counts.push(...(await thread.recognize('read')));
  expect(counts).toEqual([1, 2, 1, 2, 1]);
});

test.each([
  ['throw', 'OCR failed (out of memory)'],
  ['exit', 'OCR failed (its worker stopped)'],
])('loses one page when the worker does %s', async (order, message) => {
  const thread = threadWith({ script });
  await expect(thread.recognize(order)).rejects.toThrow(message);
  expect(await thread.recognize('read')).toEqual([1]);
});

test('gives up on a page that never ends', async () => {
  const thread = threadWith({ script, secondsPerPage: 0.1 });
  await expect(thread.recognize('hang')).rejects.toThrow('it took over 0.1 s');
});

test('names damaged language data', async () => {
  const path = scratch('deu.traineddata.gz');
  writeFileSync(path, 'cut off');
  const thread = threadWith({}, [{ code: 'deu', path }]);
  await expect(thread.recognize({})).rejects.toThrow(`${path} is damaged`);
});
