import { spawnSync } from 'node:child_process';
import { mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { PDFDocument, StandardFonts } from 'pdf-lib';
import { afterAll, expect, test, vi } from 'vitest';
import { Ocr } from '../../../src/documents/ocr/ocr.js';
import { OcrThread } from '../../../src/documents/ocr/thread.js';
import { openDocument } from '../../../src/documents/open.js';
import { toSharp, turnRaster } from '../../../src/documents/raster.js';
import { iou, oppositeTurns, turnBox } from '../../../src/geometry/box.js';
import { scratchFolder } from '../../scratch.js';
import { describeWithSharedData, sharedPath } from '../../shared-data.js';

const scratch = scratchFolder();
const ocr = new Ocr({ workers: 1 });
const LINES = [
  'Invoice number 48213 for paper',
  'Please pay within thirty days',
  'Total due 907.50',
];
const TEXT = LINES.join(' ');
const textOf = (words) => words.map(({ text }) => text).join(' ');

const pdf = await PDFDocument.create();
const font = await pdf.embedFont(StandardFonts.Helvetica);
pdf
  .addPage([240, 120])
  .drawText(LINES.join('\n'), { x: 30, y: 85, size: 12, lineHeight: 20, font });
const document = await openDocument(await pdf.save());
const page = await document.page(1);
afterAll(() => Promise.all([ocr.close(), document.close()]));

const pngOf = (raster) => toSharp(raster).png().toBuffer();
const imagePage = async (raster) => (await openDocument(await pngOf(raster))).page(1);
/** 90 dpi, as coarse as archives' scans. */
const small = await page.render({ longSide: 300 });

test('reads a PDF page, with boxes near those of its text layer', async () => {
  const [words, layer] = [await ocr.read(page, 0), await page.textLayer()];
  expect(textOf(words)).toBe(TEXT);
  words.forEach(({ box }, index) => expect(iou(box, layer[index].box)).toBeGreaterThan(0.55));
});

test.each([1, 2, 3])('reads a small scan that needs %i turns, in its own frame', async (turns) => {
  const upright = await ocr.read(await imagePage(small), 0);
  expect(textOf(upright)).toBe(TEXT);
  const back = oppositeTurns(turns);
  const words = await ocr.read(await imagePage(await turnRaster(small, back)), turns);
  expect(words).toEqual(upright.map(({ text, box }) => ({ text, box: turnBox(box, small, back) })));
});

test('reads a photo that is half in shadow', async () => {
  const raster = await page.render({ longSide: 900 });
  const light = (index) => 0.2 + (0.8 * (index % raster.width)) / raster.width;
  const data = raster.data.map((grey, index) => (80 + grey * 0.68) * light(index));
  expect(textOf(await ocr.read(await imagePage({ ...raster, data }), 0))).toBe(TEXT);
});

test('spends no worker on a blank page', async () => {
  const recognize = vi.spyOn(OcrThread.prototype, 'recognize');
  const data = small.data.map((_, index) => 235 + (index % 7));
  expect(await ocr.read(await imagePage({ ...small, data }), 0)).toEqual([]);
  expect(recognize).not.toHaveBeenCalled();
  recognize.mockRestore();
});

test('serves more calls than it has workers, past a page that fails', async () => {
  const pair = new Ocr({ workers: 2 });
  const broken = { ...page, render: () => Promise.reject(new Error('torn')) };
  const results = await Promise.allSettled([page, broken, page, page].map((p) => pair.read(p, 0)));
  const outcomes = results.map(({ value, reason }) => reason?.message ?? textOf(value));
  expect(outcomes).toEqual([TEXT, 'torn', TEXT, TEXT]);

  const unfinished = Promise.allSettled([page, page, page].map((p) => pair.read(p, 0)));
  await pair.close();
  expect((await unfinished).map(({ status }) => status)).toEqual(Array(3).fill('rejected'));
});

test('prints nothing, writes nothing, and lets the process end unclosed', async () => {
  mkdirSync(scratch('empty'));
  writeFileSync(scratch('page.png'), await pngOf(small));
  const built = (path) =>
    JSON.stringify(new URL(`../../../dist/documents/${path}`, import.meta.url));
  const script = `
    import { Ocr } from ${built('ocr/ocr.js')};
    import { openDocument } from ${built('open.js')};
    const page = await (await openDocument('../page.png')).page(1);
    console.log((await new Ocr().read(page, 0)).length);`;
  const options = { cwd: scratch('empty'), encoding: 'utf8', timeout: 120_000 };
  const run = spawnSync(process.execPath, ['--input-type=module', '-e', script], options);
  expect([run.status, run.stdout, run.stderr]).toEqual([0, '13\n', '']);
  expect(readdirSync(scratch('empty'))).toEqual([]);
});

describeWithSharedData('real scans', () => {
  test('reads a fax of a letter', async () => {
    const fax = await openDocument(sharedPath('real_world_files/images/CCITT_1.TIF'));
    const words = await ocr.read(await fax.page(1), 0);
    await fax.close();
    expect(textOf(words)).toContain('THE SLEREXE COMPANY LIMITED');
    expect(iou(words[1].box, [552, 171, 775, 208])).toBeGreaterThan(0.6);
  });
});
