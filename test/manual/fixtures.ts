// What the manual's examples take for granted. To name a new file there, add it to FILES.
import { cpSync, existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { PDFDocument } from 'pdf-lib';
import sharp from 'sharp';
import { writeShapes, writeTinyDetector } from '../box-pages.js';
import { writeLines, writeTinyDocFormer } from '../form-pages.js';
import { TINY_MODEL, writeClassFolders, writePage } from '../pages.js';
import { ROOT } from './blocks.js';

const SAMPLE = join(ROOT, 'samples/sample.pdf');
const SEEDS = [0, 1, 2, 3, 4, 5, 6, 7];
const HOCR = `<div class="ocr_page" title="bbox 0 0 64 64">
  <span class="ocrx_word" title="bbox 2 2 40 18">Total</span></div>`;

function writeFile(path, contents) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, contents);
}

const samplePage = (number) => async (path) => {
  const [sample, pdf] = [await PDFDocument.load(readFileSync(SAMPLE)), await PDFDocument.create()];
  pdf.addPage((await pdf.copyPages(sample, [number - 1]))[0]);
  writeFile(path, await pdf.save());
};

const invoiceLines = (seed) => [['dear sir', 'Name: oak', `total due: ${seed}1.50`, 'thank you']];
const oneInvoice = (folder) => writeLines(join(folder, '1.pdf'), invoiceLines(1));
const invoices = (folder) =>
  Promise.all(SEEDS.map((seed) => writeLines(join(folder, `${seed}.pdf`), invoiceLines(seed))));

async function boxLabels(path) {
  const folder = await writeShapes(join(dirname(path), 'shapes'), SEEDS);
  const coco = readFileSync(join(folder, 'labels.json'), 'utf8');
  writeFile(path, coco.replaceAll('"file_name":"', '"file_name":"shapes/'));
}

async function valueTable(path) {
  await invoices(join(dirname(path), 'invoices'));
  const rows = SEEDS.map((seed) => `invoices/${seed}.pdf,${seed}1.50\n`);
  writeFile(path, `file,total\n${rows.join('')}`);
}

const classFolders = (path) => writeClassFolders(path, 3);

const FILES = {
  'samples/sample.pdf': (path) => cpSync(SAMPLE, path),
  'invoice.pdf': samplePage(2),
  'report.pdf': samplePage(5),
  'scan.tif': (path) =>
    sharp({ create: { width: 64, height: 64, channels: 3, background: 'white' } }).toFile(path),
  'scan.hocr': (path) => writeFile(path, HOCR),
  scans: (path) => writePage(join(path, '1.png'), 'top'),
  ocr: (path) => writeFile(join(path, '1.hocr'), HOCR),
  inbox: oneInvoice,
  receipts: oneInvoice,
  corpus: invoices,
  pages: classFolders,
  'other-pages': classFolders,
  DATA: classFolders,
  'OTHER-DATA': classFolders,
  'boxes.json': boxLabels,
  'labels.json': boxLabels,
  'other-labels.json': boxLabels,
  'values.csv': valueTable,
  'other-values.csv': valueTable,
};

/** Makes in `folder` each known file that an example reads, unless an earlier example left it there. */
export async function provideFiles(folder, example) {
  const reading = example.replace(/(--out |--model |synth\(')\S+/g, '');
  for (const name of reading.match(/[\w./-]*\w/g) ?? []) {
    const path = join(folder, name);
    if (Object.hasOwn(FILES, name) && !existsSync(path)) await FILES[name](path);
  }
}

/** For each task, a model to train from that is small enough to take a second. */
export async function writeStarts(folder) {
  const text = await writeTinyDocFormer(join(folder, 'docformer'));
  return {
    classify: TINY_MODEL,
    detect: await writeTinyDetector(join(folder, 'detector')),
    extract: text,
    'pretrain-dit': TINY_MODEL,
    'pretrain-docformer': text,
  };
}
