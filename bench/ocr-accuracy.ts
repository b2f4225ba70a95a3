// The share of FUNSD's words that OCR finds, on the scans as they are stored.
// Usage: npm run build && npx tsx bench/ocr-accuracy.ts [folder with images/ and annotations/]
import { readdir } from 'node:fs/promises';
import { cpus } from 'node:os';
import { join } from 'node:path';
import { Ocr } from '../src/documents/ocr/ocr.js';
import { openDocument } from '../src/documents/open.js';
import type { Word } from '../src/documents/page.js';
import { openWordSource } from '../src/documents/word-files/word-source.js';
import { iou } from '../src/geometry/box.js';

const MIN_IOU = 0.5;
const TEST_SPLIT = join(import.meta.dirname, '../../shared/data/funsd/testing_data');

/** Each word that was read can find one labelled word at most. */
function countFound(labelled: Word[], read: Word[]): number {
  const unused = new Set(read);
  for (const { text, box } of labelled) {
    const match = [...unused].find((word) => word.text === text && iou(word.box, box) >= MIN_IOU);
    if (match) unused.delete(match);
  }
  return read.length - unused.size;
}

const folder = process.argv[2] ?? TEST_SPLIT;
const annotations = await openWordSource(join(folder, 'annotations'));
const names = (await readdir(join(folder, 'images'))).sort();
const ocr = new Ocr({ workers: 1 });
const totals = { labelled: 0, read: 0, found: 0 };
const start = process.cpuUsage();

for (const name of names) {
  const document = await openDocument(join(folder, 'images', name));
  const page = await document.page(1);
  const labelled = (await annotations.forDocument(name)).wordsOf(page);
  const read = await ocr.read(page, 0);
  totals.labelled += labelled.length;
  totals.read += read.length;
  totals.found += countFound(labelled, read);
  await document.close();
}
await ocr.close();

const { user, system } = process.cpuUsage(start);
const share = (total: number): string => `${((100 * totals.found) / total).toFixed(1)}%`;
console.log(`${names.length} pages, one worker, ${cpus()[0].model}, Node ${process.version}`);
console.log(
  `found ${totals.found} of ${totals.labelled} labelled words: ${share(totals.labelled)}`,
);
console.log(`right ${totals.found} of ${totals.read} words read: ${share(totals.read)}`);
console.log(`${((user + system) / 1e6 / names.length).toFixed(2)} s of CPU time a page`);
