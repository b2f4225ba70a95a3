import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import sharp from 'sharp';
import { describe, expect, test } from 'vitest';
import { holdsObjectLabels, listObjects } from '../../src/datasets/objects/listing.js';
import { InputError } from '../../src/system/errors.js';
import { scratchFolder } from '../scratch.js';
import { describeWithSharedData, sharedPath } from '../shared-data.js';
import { blankImage, cocoOf, funsdOf, PAGE, rowsOf, vocOf, writeTree } from './objects-writers.js';

const scratch = scratchFolder();
let made = 0;
const tree = (files) => writeTree(scratch(String(made++)), files);
const BOX = { bbox: [10, 20, 30, 40] };
const WORDS = funsdOf(['To', 1, 2, 30, 12]);

describe('bad input', () => {
  test.each([
    [[BOX, { bbox: [50, 20, -30, 40] }], /\[50, 20, 20, 60\] of "table" is inverted/],
    [[{ bbox: [10, 20, 0, 40] }], /is empty/],
    [[{ bbox: [10, 20, null, 40] }], /not four numbers/],
    [[{ bbox: [180, 20, 30, 40] }], /off the page, which is 200 x 100/],
    [[{ bbox: [0.1, 0.2, 0.3, 0.4] }], /fractions of the page/],
    [[{ ...BOX, category_id: 9 }], /category_id 9/],
    [{ width: 100, height: 100, annotations: [BOX] }, /labels are for a picture of 100 x 100/],
    [{ page: 2, annotations: [BOX] }, /page 2/],
  ])('leaves out the page of %j', async (bad, cause) => {
    const root = tree({
      'x.json': cocoOf({ 'bad.png': bad, 'good.png': [BOX] }),
      'bad.png': PAGE,
      'good.png': PAGE,
    });
    const { pages, problems } = await listObjects([root]);
    expect(pages.map(({ path }) => path)).toEqual([join(root, 'good.png')]);
    expect(problems).toEqual([expect.stringMatching(cause)]);
    expect(problems[0]).toContain(`${join(root, 'x.json')}: ${join(root, 'bad.png')}`);
  });

  test('names missing and unreadable images, and damaged files of one page', async () => {
    const good = vocOf('', [['table', 1, 2, 3, 4]]);
    const root = tree({
      'a.xml': good,
      'b.xml': good,
      'b.png': 'not a picture',
      'c.xml': good.slice(0, -30),
      'c.png': PAGE,
      'd.xml': '',
      'd.png': PAGE,
      'e.xml': vocOf('', [['table', 1, 2, 'NaN', 4]]),
      'e.png': PAGE,
    });
    const { pages, problems } = await listObjects([root]);
    expect(pages).toEqual([]);
    const causes = [
      /a\.xml: a: no such image/,
      /b\.png: it is not a PDF or an image/,
      /c\.xml: the file is cut off/,
      /d\.xml: it is not Pascal VOC/,
      /e\.png: .* not a number/,
    ];
    expect(problems.sort()).toEqual(causes.map((cause) => expect.stringMatching(cause)));
  });

  test('clips a small overhang', async () => {
    const root = tree({ 'x.csv': 'a.png,-4,-2,203,101,table', 'a.png': PAGE });
    expect(rowsOf((await listObjects([root])).pages[0])).toEqual([['table', 0, 0, 200, 100]]);
  });

  test.each([
    ['notes.txt', 'hello', /no box labels: .*COCO.*YOLO/],
    ['x.json', '{"images": [{"file_name": "a', /not valid JSON/],
    ['x.json', { ...cocoOf({}), images: [{ id: 1 }] }, /images.0.file_name/],
    ['x.csv', 'file,x1,y1,x2,y2\na.png,1,2,3,4', /x\.csv: it has no column "label"/],
    ['x.csv', Buffer.from('\ufeffa.png,1,2,3,4,table', 'utf16le'), /not UTF-8/],
  ])('refuses a bad %s', async (name, content, cause) => {
    const listing = listObjects([join(tree({ [name]: content }), name)]);
    await expect(listing).rejects.toThrow(InputError);
    await expect(listing).rejects.toThrow(cause);
  });
});

test.each([5, 6, 7, 8])('labels follow EXIF orientation %i', async (orientation) => {
  const ink = { input: await blankImage(30, 40).negate().png().toBuffer(), left: 10, top: 20 };
  const image = await blankImage().composite([ink]).withMetadata({ orientation }).png().toBuffer();
  const shown = await sharp(image).autoOrient().png().toBuffer();
  const { info } = await sharp(shown).trim().toBuffer({ resolveWithObject: true });
  const bbox = [-info.trimOffsetLeft, -info.trimOffsetTop, info.width, info.height];
  const labels = cocoOf({
    'stored.png': { width: 200, height: 100, annotations: [BOX] },
    'shown.png': { width: 100, height: 200, annotations: [{ bbox }] },
  });
  const { pages } = await listObjects([
    tree({ 'x.json': labels, 'stored.png': image, 'shown.png': image }),
  ]);
  expect([pages[0].width, pages[0].height]).toEqual([100, 200]);
  expect(rowsOf(pages[0])).toEqual(rowsOf(pages[1]));
});

describe('several sets', () => {
  const synthetic = () =>
    tree({
      'images/a.png': PAGE,
      'annotations.json': cocoOf({ 'a.png': [BOX] }),
      'words/a.json': WORDS,
    });

  test('a folder gives its regions, its words folder the words, and both one page', async () => {
    const root = synthetic();
    const words = join(root, 'words');
    expect((await listObjects([root])).labels).toEqual(['table', 'figure']);
    expect((await listObjects([words])).labels).toEqual(['word']);
    const { pages } = await listObjects([root, words]);
    expect(pages.map(({ known, objects }) => [known, objects.length])).toEqual([
      [['table', 'figure', 'word'], 2],
    ]);
  });

  test('two label files for one page are both named', async () => {
    const root = writeTree(synthetic(), { 'more.csv': 'a.png,1,2,3,4,Table' });
    for (const data of [[root], [join(root, 'annotations.json'), join(root, 'more.csv')]]) {
      const { pages, problems } = await listObjects(data);
      expect(pages).toEqual([]);
      expect(problems).toEqual([expect.stringMatching(/annotations\.json: .*more\.csv labels it/)]);
    }
  });

  test('each knows its own classes, in one spelling', async () => {
    const other = tree({
      'x.csv': 'a.png,1,2,3,4,TABLE\na.png,1,2,3,4,Seal\na.png,1,2,3,4,seal',
      'a.png': PAGE,
    });
    const { pages, labels } = await listObjects([synthetic(), other]);
    expect(labels).toEqual(['table', 'figure', 'Seal']);
    expect(pages[1].known).toEqual(['table', 'Seal']);
    expect(pages[1].objects.map(({ label }) => label)).toEqual(['table', 'Seal', 'Seal']);
  });

  test('a split comes from the named path and below, never from above', async () => {
    const root = tree({ 'test/mine/test_1.xml': vocOf('', []), 'test/mine/test_1.png': PAGE });
    const splitOf = async (path) => (await listObjects([join(root, path)])).pages[0].split;
    const paths = ['.', 'test', 'test/mine', 'test/mine/test_1.xml'];
    expect(await Promise.all(paths.map(splitOf))).toEqual(['test', 'test', undefined, undefined]);
  });
});

test.each([
  [true, { 'x.csv': 'a.png,1,2,3,4,table', 'a.png': PAGE }],
  [true, { 'a.json': WORDS, 'a.png': PAGE }],
  [true, { 'train/annotations/a.json': WORDS, 'train/images/a.png': PAGE }],
  [false, { 'memo/a.png': PAGE, 'memo/a.json': WORDS, 'form/b.png': PAGE, 'form/b.txt': '' }],
  [false, { 'memo/a.png': PAGE, 'memo/a.xml': '<alto/>', 'memo/a.txt': '1,2,3,2,3,4,1,4,a.png' }],
  [false, { 'memo/a.png': PAGE, 'memo/a.txt': '10 20 30 40 50\nInvoice', 'form/b.png': PAGE }],
  [false, { 'x.csv': 'file,label\na.png,memo\nb.png,form', 'a.png': PAGE, 'a.json': WORDS }],
  [false, { 'labels/train.txt': 'a.png 3', 'images/a.png': PAGE }],
  [false, {}],
])('holdsObjectLabels is %s in case %#', async (holds, files) => {
  expect(await holdsObjectLabels(tree(files))).toBe(holds);
});

describeWithSharedData('real box labels', () => {
  test.each([
    ['funsd', { train: 149, test: 50 }, 31485],
    ['ctdar2019_modern', { train: 599 }, 976],
    ['unlv_tables', { train: 334 }, 411],
    ['publaynet', { none: 16 }, 156],
    ['real_world_files/labels/yolo', { none: 1 }, 4],
  ])('%s lists whole', async (name, splits, objects) => {
    const { pages, problems } = await listObjects([sharedPath(name)]);
    const counts = {};
    for (const { split = 'none' } of pages) counts[split] = (counts[split] ?? 0) + 1;
    expect([counts, problems]).toEqual([splits, []]);
    expect(pages.flatMap((page) => page.objects)).toHaveLength(objects);
    expect(await holdsObjectLabels(sharedPath(name))).toBe(true);
  });

  test('DocBank is read from its tokens, unless its COCO file is named', async () => {
    const { pages, labels, problems } = await listObjects([sharedPath('docbank')]);
    expect([pages.length, labels, problems]).toEqual([
      77,
      ['text', 'title', 'list', 'table', 'figure'],
      [],
    ]);
    const derived = await listObjects([sharedPath('docbank/derived_regions_coco.json')]);
    expect(derived.labels).toHaveLength(13);
  });

  test('exports of VOC and Label Studio fit images of their sizes', async () => {
    const real = (name) => readFileSync(sharedPath('real_world_files/labels', name));
    const square = await blankImage(280, 280).png().toBuffer();
    const { pages, problems } = await listObjects([
      tree({
        'PMC493268_7.xml': real('PMC493268_7.xml'),
        'PMC493268_7.jpg': await blankImage(771, 1000).jpeg().toBuffer(),
        'export.json': real('label_studio_export.json'),
        'image1.png': square,
        'image2.png': square,
      }),
    ]);
    expect([pages.map(({ objects }) => objects.length), problems]).toEqual([[2, 2, 1], []]);
    expect(rowsOf(pages[2])).toEqual([['table', 73.34, 141.87, 692.99, 258.37]]);
  });

  test.each(['rvl_cdip', 'sroie'])('%s has none', async (name) => {
    expect(await holdsObjectLabels(sharedPath(name))).toBe(false);
  });
});
