import { expect, test } from 'vitest';
import { PdfThread } from '../../src/documents/pdf/thread.js';

/** Stands in for PDFium: page 1 crashes it, page 2 hangs it and page 3 wears it out. */
const script = `
  import { parentPort } from 'node:worker_threads';
  let size;
  parentPort.on('message', ({ origin, task: { index } }) => {
    size ??= origin.size;
    if (index === 1) throw new Error('unreachable');
    while (index === 2);
    parentPort.postMessage({ result: size + index, isSpent: index === 3 });
  });`;

async function outcomesOf(indices, seconds) {
  const thread = new PdfThread(
    new URL(`data:text/javascript,${encodeURIComponent(script)}`),
    seconds,
  );
  const run = (index) => thread.run(0, { handle: 0, size: 100 }, { kind: 'size', index });
  return Promise.all(indices.map((index) => run(index).catch(({ message }) => message)));
}

test('a crash costs only the request that caused it', async () => {
  const crashed = expect.stringMatching(/crashed on it \(unreachable\)/);
  expect(await outcomesOf([0, 1, 4, 1, 3, 5], 60)).toEqual([100, crashed, 104, crashed, 103, 105]);
});

test('so does a hang', async () => {
  expect(await outcomesOf([0, 2, 4], 3)).toEqual([
    100,
    expect.stringMatching(/over 3 seconds/),
    104,
  ]);
});
