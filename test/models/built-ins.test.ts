import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { PDFDocument, StandardFonts } from 'pdf-lib';
import sharp from 'sharp';
import { describe, expect, test } from 'vitest';
import { toSharp } from '../../src/documents/raster.js';
import { synthesizePage } from '../../src/datasets/synth/page.js';
import { iou, turnBox } from '../../src/geometry/box.js';
import { analyze, evaluate, synth } from '../../src/index.js';
import { scoreDetections } from '../../src/metrics/detection.js';
import { Random } from '../../src/tensor/random.js';
import { pagewise } from '../command.js';
import { writeLines } from '../form-pages.js';
import { scratchFolder } from '../scratch.js';

const scratch = scratchFolder();
const SAMPLE = 'samples/sample.pdf';
const wordsIn = (texts) =>
  texts
    .flatMap((text) => text.split(/\s+/))
    .filter(Boolean)
    .sort();

test('the weights stay within 100 MB, and each file within 45', () => {
  const sizes = readdirSync('builtin').map(
    (name) => statSync(join('builtin', name, 'model.safetensors')).size,
  );
  expect(Math.max(...sizes)).toBeLessThan(45e6);
  expect(sizes.reduce((sum, size) => sum + size)).toBeLessThan(100e6);
});

describe('the sample', async () => {
  const { pages } = await analyze(SAMPLE);

  test('has each word in exactly one region', () => {
    for (const { regions, words } of pages) {
      expect(wordsIn(regions.map(({ text }) => text))).toEqual(
        wordsIn(words.map(({ text }) => text)),
      );
    }
  });

  test("has the invoice's table, and reads the article's left column before its right", () => {
    expect(pages[1].regions.filter(({ label }) => label === 'table').length).toBeGreaterThan(0);
    const { regions, width } = pages[4];
    const sides = regions
      .filter(
        ({ label, box, score }) =>
          label === 'text' && score > 0 && box[2] - box[0] < width / 2 && box[3] - box[1] > 30,
      )
      .map(({ box }) => Number(box[0] > width / 2));
    expect(new Set(sides).size).toBe(2);
    expect(sides).toEqual(sides.toSorted());
  });

  test('has entities on its forms alone', () => {
    expect(pages.map(({ entities }) => entities !== undefined)).toEqual([
      false,
      true,
      false,
      true,
      false,
    ]);
    expect(pages[3].entities.filter(({ label }) => label === 'question').length).toBeGreaterThan(3);
  });
});

test('layout finds the regions of synthetic pages that it has not seen', async () => {
  await synth(scratch('pages'), { pages: 12, seed: 77 });
  expect((await evaluate('layout', scratch('pages'))).map50).toBeGreaterThan(0.9);
  expect((await evaluate('words', scratch('pages', 'words'))).f1).toBeGreaterThan(0.85);
});

test('a sideways scan gives its regions in its own frame, in the same order', async () => {
  const { raster } = await synthesizePage(78, 0, { kinds: ['article'] });
  const regionsOf = async (degrees) =>
    (await analyze(await toSharp(raster).rotate(degrees).png().toBuffer(), { only: ['regions'] }))
      .pages[0].regions;
  const [upright, turned] = [await regionsOf(0), await regionsOf(90)];
  expect(upright.length).toBeGreaterThan(3);
  expect(turned.map(({ box }, i) => iou(box, turnBox(upright[i].box, raster, 1)) > 0.99)).toEqual(
    upright.map(() => true),
  );
});

test.each([
  [600, 800],
  [1, 1],
  [3000, 2],
])('a blank image of %i by %i has no regions', async (width, height) => {
  const blank = await sharp({ create: { width, height, channels: 3, background: 'white' } })
    .png()
    .toBuffer();
  for (const model of ['layout', 'words']) {
    expect((await analyze(blank, { only: ['regions'], models: [model] })).pages[0].regions).toEqual(
      [],
    );
  }
});

test('words finds a page of 3,000', async () => {
  const pdf = await PDFDocument.create();
  const [font, page, random] = [
    await pdf.embedFont(StandardFonts.Helvetica),
    pdf.addPage([612, 792]),
    new Random(0),
  ];
  const vocabulary = [
    'paper',
    'mill',
    'the',
    'rate',
    'and',
    'total',
    'weight',
    'for',
    'pulp',
    'grade',
  ];
  for (let row = 0; row < 100; row++) {
    const line = Array.from({ length: 30 }, () => random.pick(vocabulary)).join(' ');
    page.drawText(line, { x: 20, y: 770 - 7.6 * row, size: 6.5, font });
  }
  const [{ regions, words }] = (
    await analyze(await pdf.save(), { only: ['regions', 'words'], models: ['words'] })
  ).pages;
  expect(words).toHaveLength(3000);
  const truths = words.map(({ box }) => ({ label: 'word', box }));
  expect(
    scoreDetections([{ truths, found: regions, known: ['word'] }], ['word']).f1,
  ).toBeGreaterThan(0.9);
});

test('receipts gives its four fields, which the summary shows', async () => {
  const lines = [
    'OXBOW BINDERY SDN BHD',
    'NO 12, JALAN KERTAS 3, TAMAN BUKU,',
    '47100 PUCHONG, SELANGOR',
    'DATE: 05/03/2018 10:42',
    'GLUE 1 x 4.50',
    'THREAD 2 x 3.20',
    'TOTAL 10.90',
    'CASH 20.00',
    'CHANGE 9.10',
  ];
  const { stdout, code } = await pagewise([
    'analyze',
    await writeLines(scratch('receipt.pdf'), [lines]),
    '--model',
    'receipts',
    '--only',
    'entities',
    '--format',
    'summary',
  ]);
  expect(code).toBe(0);
  expect(
    stdout
      .split('\n')
      .slice(2, 6)
      .map((line) => line.trim())
      .sort(),
  ).toEqual([
    expect.stringContaining(`address: ${lines[1]} 47100`),
    `company: ${lines[0]}`,
    'date: 05/03/2018',
    'total: 10.90',
  ]);
});

test('a form in a script that cannot be spelt keeps its other parts, and gets a warning', async () => {
  const [page] = (await analyze(SAMPLE, { pages: '4', only: ['words'] })).pages;
  const words = page.words.map(({ box }) => ({ text: '서명', box }));
  writeFileSync(
    scratch('korean.json'),
    JSON.stringify({ source: SAMPLE, pages: [{ ...page, words }] }),
  );
  const { stdout, stderr, code } = await pagewise([
    'analyze',
    SAMPLE,
    '--pages',
    '4',
    '--words',
    scratch('korean.json'),
  ]);
  expect([code, Object.keys(JSON.parse(stdout).pages[0]).slice(4)]).toEqual([
    0,
    ['class', 'regions', 'words', 'warning'],
  ]);
  expect(stderr).toMatch(/page 4: no entities: the model's vocabulary cannot spell/);
});

test('synth writes pages that check reads', async () => {
  expect(
    (await pagewise(['synth', '--pages', '2', '--out', scratch('made'), '--kinds', 'letter'])).code,
  ).toBe(0);
  expect(JSON.parse(readFileSync(scratch('made', 'annotations.json'), 'utf8')).images).toHaveLength(
    2,
  );
  expect((await pagewise(['check', scratch('made')])).stdout).toMatch(
    /^class +objects\n[^]*2 pages in \d classes; 0 bad\n$/,
  );
  expect(
    (await pagewise(['synth', '--pages', '2', '--out', scratch('other'), '--kinds', 'poem'])).code,
  ).toBe(2);
});
