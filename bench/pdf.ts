// The words of digital PDFs beside pypdfium2 and pdfplumber, and what a long PDF costs.
import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { PDFDocument } from 'pdf-lib';
import { Analyzer } from '../src/index.js';
import {
  DATA,
  median,
  report,
  runCommand,
  runPeer,
  secondsOf,
  times,
  workPath,
} from './harness.js';

const ROUNDS = 3;
/** Pages with a text layer: three dense columns, a ruled table, and a plain report. */
const SOURCES = {
  'federal-register-2020-17221.pdf': [0, 1, 2, 3, 4, 5],
  'nics-background-checks-2015-11-rotated.pdf': [0],
  'normal_4pages.pdf': [0, 1, 2, 3],
};

interface Reading {
  seconds: number;
  pages: number;
  words: number;
}

async function writeLongPdf(name: string, indices: number[], pageCount: number): Promise<string> {
  const source = await PDFDocument.load(
    await readFile(join(DATA, 'real_world_files/pdf_digital', name)),
  );
  const pdf = await PDFDocument.create();
  const repeated = Array.from({ length: pageCount }, (_, page) => indices[page % indices.length]);
  for (const page of await pdf.copyPages(source, repeated)) pdf.addPage(page);
  const path = workPath(`${pageCount}-${name}`);
  await writeFile(path, await pdf.save());
  return path;
}

async function withPagewise(path: string): Promise<Reading> {
  const analyzer = await Analyzer.open({ only: ['words'] });
  const counts = { pages: 0, words: 0 };
  const seconds = await secondsOf(async () => {
    for await (const { page } of analyzer.stream(path)) {
      counts.pages++;
      counts.words += page?.words?.length ?? 0;
    }
  });
  await analyzer.close();
  return { seconds, ...counts };
}

export async function benchWords(): Promise<void> {
  for (const [name, indices] of Object.entries(SOURCES)) {
    const path = await writeLongPdf(name, indices, 240);
    const entrants = Object.entries({
      Pagewise: () => withPagewise(path),
      pypdfium2: () => runPeer<Reading>('words', ['pypdfium2', path, 240]),
      pdfplumber: () => runPeer<Reading>('words', ['pdfplumber', path, 12]),
    }).map(([name, read]) => ({ name, read, readings: [] as Reading[] }));
    for (let round = 0; round < ROUNDS; round++) {
      for (const { read, readings } of entrants) readings.push(await read());
    }
    const rates = entrants.map(({ readings }) =>
      median(readings.map(({ pages, seconds }) => pages / seconds)),
    );
    report(`Words with boxes: ${name}`, [
      ['', 'pages a second', 'Pagewise is', 'words a page'],
      ...entrants.map(({ name, readings: [{ words, pages }] }, i) => [
        name,
        rates[i].toFixed(0),
        times(rates[0] / rates[i]),
        Math.round(words / pages),
      ]),
    ]);
  }
}

export async function benchLongPdf(): Promise<void> {
  const [[name, indices]] = Object.entries(SOURCES);
  const rows = [];
  for (const pages of [100, 1000]) {
    const path = await writeLongPdf(name, indices, pages);
    for (const only of ['words', 'class,words']) {
      const { seconds, megabytes } = runCommand(['analyze', path, '--only', only]);
      rows.push([`${pages} pages, ${only}`, seconds.toFixed(1), megabytes]);
    }
  }
  report('A long PDF through the command', [['', 's', 'peak MB'], ...rows]);
}

export async function benchMarkdown(): Promise<void> {
  const rows = [];
  for (const [name, indices] of Object.entries(SOURCES)) {
    const cells = [];
    for (const pages of [1, 120]) {
      const args = ['analyze', await writeLongPdf(name, indices, pages), '--format', 'markdown'];
      const { seconds, megabytes } = runCommand(args);
      cells.push(
        pages === 1 ? seconds.toFixed(2) : `${(pages / seconds).toFixed(1)}, ${megabytes} MB`,
      );
    }
    rows.push([name, ...cells]);
  }
  report('Markdown through the command', [['', 'one page, s', '120 pages, a second'], ...rows]);
}
