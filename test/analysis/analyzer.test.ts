import { mkdirSync, readdirSync, readFileSync, statSync, writeFileSync, cpSync } from 'node:fs';
import fc from 'fast-check';
import { PDFDocument } from 'pdf-lib';
import sharp from 'sharp';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { parsePageRanges } from '../../src/analysis/page-ranges.js';
import { toSharp } from '../../src/documents/raster.js';
import { iou, turnBox } from '../../src/geometry/box.js';
import { analyze, Analyzer, InputError, UsageError } from '../../src/index.js';
import { samplePages } from '../../src/tasks/sample-pages.js';
import { TINY_MODEL } from '../pages.js';
import { scratchFolder } from '../scratch.js';
import { describeWithSharedData, sharedPath } from '../shared-data.js';

const SAMPLE = 'samples/sample.pdf';
const CLASSES = ['letter', 'invoice', 'memo', 'questionnaire', 'scientific_publication'];
const scratch = scratchFolder();
const collect = async (items) => {
  const all = [];
  for await (const item of items) all.push(item);
  return all;
};

let analyzer;
beforeAll(async () => {
  analyzer = await Analyzer.open();
});
afterAll(() => analyzer.close());

test('the sample gets its classes and its words, from a path or from bytes', async () => {
  const { source, pages } = await analyzer.analyze(SAMPLE);
  expect(source).toBe(SAMPLE);
  expect(pages.map((page) => page.class.label)).toEqual(CLASSES);
  expect(pages[1]).toMatchObject({ number: 2, width: 612, height: 792, unit: 'pt' });
  expect(pages[1].words.find(({ text }) => text === 'INVOICE').box[0]).toBeCloseTo(450, 0);
  expect((await analyzer.analyze(readFileSync(SAMPLE))).pages).toEqual(pages);
});

test('int8 keeps the classes of fp32, and nearly its scores', async () => {
  const { pages } = await analyzer.analyze(SAMPLE);
  const exact = await analyze(SAMPLE, { only: ['class'], precision: 'fp32' });
  expect(exact.pages.map((page) => page.class.label)).toEqual(CLASSES);
  const shifts = exact.pages.map((page, i) => Math.abs(page.class.score - pages[i].class.score));
  expect(Math.max(...shifts)).toBeLessThan(0.15);
  expect(shifts.reduce((sum, shift) => sum + shift) / shifts.length).toBeLessThan(0.05);
});

test('only what is asked for is given, on the pages asked for', async () => {
  const { pages } = await analyze(SAMPLE, {
    only: ['words'],
    pages: '4-9,2',
    models: ['never-opened'],
  });
  expect(pages.map(({ number }) => number)).toEqual([2, 4, 5]);
  expect(Object.keys(pages[0])).toEqual(['number', 'width', 'height', 'unit', 'words']);
  await expect(analyze(SAMPLE, { only: ['words'], pages: '6-' })).rejects.toThrow(
    'the last page is 5',
  );
});

test('a long PDF, whose pages two workers share, keeps their order', async () => {
  const [sample, long] = [await PDFDocument.load(readFileSync(SAMPLE)), await PDFDocument.create()];
  const indices = Array.from({ length: 25 }, (_, index) => index % 5);
  for (const page of await long.copyPages(sample, indices)) long.addPage(page);
  const short = await analyzer.analyze(SAMPLE);
  const { pages } = await analyze(await long.save(), { only: ['words'], threads: 2 });
  expect(pages.map(({ words }) => words)).toEqual(indices.map((index) => short.pages[index].words));
});

test('a scan that lies any way round is read upright, with boxes in its own frame', async () => {
  const [letter] = await samplePages(1600);
  const scan = await toSharp(letter).png().toBuffer();
  const turned = await Promise.all(
    [0, 1, 2, 3].map((turns) =>
      sharp(scan)
        .rotate(90 * turns)
        .toBuffer(),
    ),
  );
  const pages = (await collect(analyzer.documents(turned))).map((result) => result.pages[0]);
  const find = ({ words }) => words.find(({ text }) => text === 'Purchasing').box;
  pages.forEach((page, turns) => {
    expect(page.class.label).toBe('letter');
    expect(page.words.map(({ text }) => text)).toEqual(pages[0].words.map(({ text }) => text));
    expect(iou(find(page), turnBox(find(pages[0]), letter, turns))).toBeGreaterThan(0.95);
  });
});

test('a bad file is reported in its place, and the others are done', async () => {
  mkdirSync(scratch('mixed'));
  writeFileSync(scratch('mixed/1.pdf'), readFileSync(SAMPLE).subarray(0, 2000));
  cpSync(SAMPLE, scratch('mixed/2.pdf'));
  writeFileSync(scratch('mixed/3.png'), '');
  const results = await collect(analyzer.documents([scratch('mixed'), 'nowhere.pdf']));
  expect(results.map(({ pages, error }) => pages?.length ?? error)).toEqual([
    expect.stringContaining('cut off'),
    5,
    expect.stringContaining('empty'),
    'no such file or folder',
  ]);
  await expect(analyzer.analyze(scratch('mixed/3.png'))).rejects.toThrow(InputError);
  await expect(analyzer.analyze(scratch('mixed'))).rejects.toThrow('it is a folder');
});

test('a bad page does not lose the others', async () => {
  const { pages } = await analyzer.analyze(SAMPLE);
  const words = scratch('two-pages.json');
  writeFileSync(words, JSON.stringify({ source: SAMPLE, pages: [pages[0], pages[2]] }));
  const result = await analyze(SAMPLE, { only: ['words'], words, pages: '1-3' });
  expect(result.pages.map((page) => page.words ?? page.error)).toEqual([
    pages[0].words,
    expect.stringContaining('no words for page 2'),
    pages[2].words,
  ]);
  const reader = await Analyzer.open({ only: ['words'], words });
  await expect(collect(reader.stream([SAMPLE, SAMPLE]))).rejects.toThrow(
    'the words of one document',
  );
  await reader.close();
});

test('a stream that is left early leaves no file open', async () => {
  const openFiles = () => readdirSync('/dev/fd').length;
  await analyzer.analyze(SAMPLE);
  const before = openFiles();
  for await (const { page } of analyzer.stream(Array(10).fill(SAMPLE)))
    if (page.number === 2) break;
  expect(openFiles()).toBeLessThanOrEqual(before);
});

test('a wrong option is refused', async () => {
  for (const options of [{ only: ['colour'] }, { model: 'x' }, { threads: 0 }, { pages: '0' }]) {
    await expect(Analyzer.open(options)).rejects.toThrow(UsageError);
  }
});

describe('the int8 cache', () => {
  const cache = process.env.PAGEWISE_CACHE;
  const model = scratch('model');
  const classify = async () =>
    (await analyze(SAMPLE, { only: ['class'], models: [model], pages: '1' })).pages[0].class;
  const graphs = () => readdirSync(cache).filter((name) => name.endsWith('.onnx'));

  test('is filled once, mended if damaged, and not used for other weights', async () => {
    cpSync(TINY_MODEL, model, { recursive: true });
    const before = graphs();
    const first = await classify();
    const entry = `${cache}/${graphs().find((name) => !before.includes(name))}`;
    const { mtimeMs } = statSync(entry);
    expect(await classify()).toEqual(first);
    expect(statSync(entry).mtimeMs).toBe(mtimeMs);
    writeFileSync(entry, 'damaged');
    expect(await classify()).toEqual(first);
    cpSync(`${TINY_MODEL}-trained/model.safetensors`, `${model}/model.safetensors`);
    expect((await classify()).score).not.toBe(first.score);
  });
});

test('page ranges give each chosen page once, in order', () => {
  const page = fc.integer({ min: 1, max: 30 });
  const property = fc.property(fc.array(fc.tuple(page, fc.nat(5)), { minLength: 1 }), (ranges) => {
    const text = ranges
      .map(([first, more]) => (more ? `${first}-${first + more}` : first))
      .join(', ');
    const wanted = ranges.flatMap(([first, more]) =>
      Array.from({ length: more + 1 }, (_, i) => first + i),
    );
    expect(parsePageRanges(text)(32)).toEqual(
      [...new Set(wanted)].filter((n) => n <= 32).sort((a, b) => a - b),
    );
  });
  fc.assert(property, { seed: 1 });
  for (const text of ['', '3-1', 'a', '1,,2', '-2'])
    expect(() => parsePageRanges(text)).toThrow(UsageError);
});

describeWithSharedData('real documents', () => {
  test('the four turned pages of one scan give the same class and text', async () => {
    const { pages } = await analyzer.analyze(
      sharedPath('real_world_files/pdf_scanned/cardinal.pdf'),
    );
    const contents = pages.map((page) => [page.class.label, ...page.words.map(({ text }) => text)]);
    expect(contents[0].length).toBeGreaterThan(500);
    expect(contents).toEqual(Array(4).fill(contents[0]));
  });

  test('every page of every real file gets a class', async () => {
    const classifier = await Analyzer.open({ only: ['class'], password: 'test' });
    const items = await collect(classifier.stream(sharedPath('real_world_files')));
    await classifier.close();
    expect(items.length).toBeGreaterThan(50);
    expect(items.filter(({ page }) => !page?.class)).toEqual([]);
  });
});
