import { cpSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import sharp from 'sharp';
import { beforeAll, expect, test } from 'vitest';
import { listObjects } from '../../src/datasets/objects/listing.js';
import { openDocument } from '../../src/documents/open.js';
import { toSharp } from '../../src/documents/raster.js';
import { pagewise } from '../command.js';
import { scratchFolder } from '../scratch.js';

const SAMPLE = 'samples/sample.pdf';
const scratch = scratchFolder();
const run = (...args) => pagewise(['analyze', '--threads', '1', ...args]);
const read = (path) => readFileSync(scratch(path), 'utf8');
const list = (path) => readdirSync(scratch(path)).sort();

beforeAll(async () => {
  for (const path of ['in/a/doc.pdf', 'in/b/Doc.pdf']) cpSync(SAMPLE, scratch(path));
  const document = await openDocument(SAMPLE);
  const raster = await (await document.page(5)).render({ longSide: 800 });
  await document.close();
  await toSharp(raster).toFile(scratch('scan.png'));
  await toSharp(raster).toFile(scratch('scan.tif'));
});

test('a folder gets a file for each document, and only earlier results are replaced', async () => {
  mkdirSync(scratch('md'));
  writeFileSync(scratch('md/doc.md'), 'my notes');
  const flags = ['--format', 'markdown', '--only', 'words', '--out', scratch('md')];
  for (const pages of ['1', '3'])
    expect((await run(scratch('in'), 'gone.pdf', '--pages', pages, ...flags)).code).toBe(1);
  expect(list('md')).toEqual(['Doc-3.md', 'doc-2.md', 'doc.md', 'gone.md']);
  expect(read('md/doc.md')).toBe('my notes');
  expect(read('md/Doc-3.md')).toContain('MEMORANDUM');
  expect(read('md/gone.md')).toContain('gone.pdf could not be read: no such file');
});

test('the name in --out chooses the format, and figures go beside Markdown', async () => {
  expect((await run(SAMPLE, '--pages', '5', '--out', scratch('one/my (1).md'))).code).toBe(0);
  const [, link] = /!\[Figure on page 5\]\((.+)\)/.exec(read('one/my (1).md'));
  expect(link).toBe('my%20%281%29-images/sample-page-5.jpg');
  expect(await sharp(scratch('one', decodeURI(link))).metadata()).toMatchObject({ format: 'jpeg' });
});

test('documents that share an output stand under their names', async () => {
  const { stdout } = await run(
    scratch('in'),
    '--format',
    'html',
    '--only',
    'words',
    '--pages',
    '1',
  );
  expect(stdout.match(/<h1[^>]*>[^<]*oc\.pdf<|<\/?html>/g)).toHaveLength(4);
});

test('pictures with boxes replace earlier ones, but never an input', async () => {
  const flags = ['--format', 'png', '--only', 'words', '--pages', '1-2', '--out', scratch('png/')];
  await run(SAMPLE, ...flags);
  const first = scratch('png/sample-page-1.png');
  const before = readFileSync(first);
  expect(await sharp(before).metadata()).toMatchObject({ format: 'png', height: 1400 });
  expect((await run(SAMPLE, first, ...flags.with(3, 'regions'))).code).toBe(0);
  expect(list('png')).toEqual([
    'sample-page-1-2.png',
    'sample-page-1-page-1.png',
    'sample-page-1.png',
    'sample-page-2.png',
  ]);
  expect(readFileSync(first).equals(before)).toBe(true);
});

test('COCO is read back whole, from a folder and from standard output', async () => {
  const args = [SAMPLE, scratch('scan.png'), scratch('scan.tif'), '--pages', '1,5'];
  const results = (await run(...args, '--only', 'regions')).stdout.trim().split('\n');
  const pages = results.flatMap((line) => JSON.parse(line).pages);
  await run(...args, '--format', 'coco', '--out', scratch('coco/'));
  mkdirSync(scratch('piped'));
  writeFileSync(scratch('piped/boxes.json'), (await run(...args, '--format', 'coco')).stdout);
  expect(list('coco/annotations-images')).toHaveLength(3);
  for (const data of ['coco', 'piped']) {
    const listing = await listObjects([scratch(data)]);
    expect(listing.problems).toEqual([]);
    const inShares = ({ width, height }, objects) =>
      objects.map(({ label, box }) => [
        label,
        ...box.map((value, at) => value / (at % 2 ? height : width)),
      ]);
    const near = (value) => (typeof value === 'string' ? value : expect.closeTo(value, 3));
    expect(listing.pages.map((page) => inShares(page, page.objects))).toEqual(
      pages.map((page) => inShares(page, page.regions).map((row) => row.map(near))),
    );
  }
});

test.each([
  [['--format', 'png'], 'add --out'],
  [['--format', 'markdown', '--only', 'regions'], 'needs words'],
  [['--out', 'README.md'], 'holds no earlier results'],
  [['--out', SAMPLE], 'one of the inputs'],
])('%j is wrong usage', async (args, message) => {
  expect(await run(SAMPLE, ...args)).toEqual({
    code: 2,
    stdout: '',
    stderr: expect.stringContaining(message),
  });
});
