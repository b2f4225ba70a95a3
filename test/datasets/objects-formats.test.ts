import { basename, join, relative } from 'node:path';
import fc from 'fast-check';
import { PDFDocument } from 'pdf-lib';
import { describe, expect, test } from 'vitest';
import { listObjects } from '../../src/datasets/objects/listing.js';
import { scratchFolder } from '../scratch.js';
import { cocoOf, funsdOf, PAGE, rowsOf, vocOf, writeTree } from './objects-writers.js';

const scratch = scratchFolder();
let made = 0;
const tree = (files) => writeTree(scratch(String(made++)), files);
const BOX = { bbox: [10, 20, 30, 40] };
const TABLE = ['table', 10, 20, 40, 60];

async function clean(path) {
  const { pages, problems } = await listObjects([path]);
  expect(problems).toEqual([]);
  return pages;
}

describe('COCO', () => {
  test('gives boxes, polygons, crowds and empty pages', async () => {
    const annotations = [
      { ...BOX, segmentation: [[10, 20, 40, 20, 40, 60]] },
      { ...BOX, category_id: 2, iscrowd: 1, segmentation: { counts: 'abc', size: [100, 200] } },
    ];
    const root = tree({
      'a.png': PAGE,
      'b.png': PAGE,
      'x.json': cocoOf({ 'a.png': annotations, 'b.png': [] }),
    });
    const [a, b] = await clean(root);
    const box = [10, 20, 40, 60];
    expect(a).toEqual({
      path: join(root, 'a.png'),
      page: 1,
      width: 200,
      height: 100,
      set: root,
      known: ['table', 'figure'],
      objects: [
        {
          label: 'table',
          box,
          polygons: [
            [
              [10, 20],
              [40, 20],
              [40, 60],
            ],
          ],
        },
        { label: 'figure', box, isCrowd: true },
      ],
    });
    expect(b.objects).toEqual([]);
    expect(b.known).toBe(a.known);
  });

  test.each([
    ['COCO', 'annotations/instances_val2017.json', 'val2017/a.png', 'validation'],
    ['nested COCO', 'annotations/instances_val2017.json', 'images/val2017/a.png', 'validation'],
    ['PubLayNet', 'val.json', 'val/a.png', 'validation'],
    ['DocLayNet', 'COCO/test.json', 'PNG/a.png', 'test'],
    ['Roboflow', 'valid/_annotations.coco.json', 'valid/a.png', 'validation'],
    ['a plain folder', 'result.json', 'images/A.PNG', undefined],
  ])('finds the images and the split of %s', async (_, labels, image, split) => {
    const root = tree({ [labels]: cocoOf({ 'a.png': [BOX] }), [image]: PAGE, 'train/a.png': PAGE });
    const [page] = await clean(root);
    expect([page.path, page.split]).toEqual([join(root, image), split]);
  });

  test('scales the labels of a PDF page to its points', async () => {
    const pdf = await PDFDocument.create();
    pdf.addPage([300, 300]);
    pdf.addPage([100, 200]);
    const labels = cocoOf({ 'a.pdf': { page: 2, width: 200, height: 400, annotations: [BOX] } });
    const [page] = await clean(tree({ 'a.pdf': await pdf.save(), 'x.json': labels }));
    expect([page.page, page.width, rowsOf(page)]).toEqual([2, 100, [['table', 5, 10, 20, 30]]]);
  });
});

test('Pascal VOC takes its splits from ImageSets', async () => {
  const pages = await clean(
    tree({
      'Annotations/a.xml': vocOf('stale.png', [TABLE]),
      'Annotations/b.xml': vocOf('b.png', [['R&amp;D', 1, 2, 3, 4]], [0, 0]),
      'JPEGImages/a.png': PAGE,
      'JPEGImages/b.png': PAGE,
      'ImageSets/Main/trainval.txt': 'a\nb\n',
      'ImageSets/Main/val.txt': 'b\r\n',
      'ImageSets/Main/table_train.txt': 'a 1\nb -1\n',
    }),
  );
  expect(pages.map((page) => [page.split, page.known, ...rowsOf(page)])).toEqual([
    ['train', ['table', 'R&D'], TABLE],
    ['validation', ['table', 'R&D'], ['R&D', 1, 2, 3, 4]],
  ]);
});

describe('YOLO', () => {
  const ROW = '1 0.125 0.4 0.15 0.4\n';

  test.each([
    ['classes.txt', 'figure\r\ntable\r\n'],
    ['obj.names', 'figure\ntable'],
    ['data.yaml', "train: ../train/images\nnames: ['figure', 'table']"],
    ['data.yaml', 'names:\n  1: table\n  0: figure # drawn\n'],
  ])('reads names from %s', async (name, text) => {
    const root = tree({ [name]: text, 'images/a.png': PAGE, 'labels/a.txt': ROW });
    for (const path of [root, join(root, name), join(root, 'labels')]) {
      const [page] = await clean(path);
      expect([page.known, rowsOf(page)]).toEqual([['figure', 'table'], [TABLE]]);
    }
  });

  test.each([
    ['images/SPLIT', 'labels/SPLIT'],
    ['SPLIT/images', 'SPLIT/labels'],
    ['SPLIT', 'SPLIT'],
  ])('keeps namesakes and pages with no objects in %s', async (images, labels) => {
    const at = (folder, split, name) => join(folder.replace('SPLIT', split), name);
    const root = tree({
      'classes.txt': 'figure\ntable',
      [at(images, 'train', 'a.png')]: PAGE,
      [at(images, 'train', 'absent.png')]: PAGE,
      [at(images, 'train', 'empty.png')]: PAGE,
      [at(images, 'val', 'a.png')]: PAGE,
      [at(labels, 'train', 'a.txt')]: ROW,
      [at(labels, 'train', 'empty.txt')]: '',
      [at(labels, 'val', 'a.txt')]: '0 0 0 0.5 0 0.5 1',
    });
    const pages = await clean(root);
    expect(pages.map((page) => [relative(root, page.path), page.split, ...rowsOf(page)])).toEqual([
      [at(images, 'train', 'a.png'), 'train', TABLE],
      [at(images, 'val', 'a.png'), 'validation', ['figure', 0, 0, 100, 100]],
      [at(images, 'train', 'absent.png'), 'train'],
      [at(images, 'train', 'empty.png'), 'train'],
    ]);
    expect(pages[1].objects[0].polygons.flat(2)).toEqual([0, 0, 100, 0, 100, 100]);
  });

  test('never takes a damaged file for an empty page', async () => {
    const root = tree({
      'classes.txt': 'figure\ntable',
      ...Object.fromEntries(['a', 'b', 'c', 'd'].map((name) => [`${name}.png`, PAGE])),
      'a.txt': ROW,
      'b.txt': '7 0.5 0.5 0.1 0.1',
      'c.txt': '1 0.5 0.5',
      'd.txt': '1 50 50 10 10',
    });
    const { pages, problems } = await listObjects([root]);
    expect(pages).toHaveLength(1);
    expect(problems.sort()).toEqual([
      expect.stringMatching(
        /b\.txt: .*b\.png: line 1: the class 7 is not among the 2 in .*classes/,
      ),
      expect.stringMatching(/c\.txt: .*it has 2 coordinates/),
      expect.stringMatching(/d\.txt: .*off the page/),
    ]);
  });

  test('asks for class names', async () => {
    const root = tree({ 'x/y/a.png': PAGE, 'x/y/a.txt': ROW });
    await expect(listObjects([root])).rejects.toThrow(/no class names: add a classes.txt/);
  });
});

describe('Label Studio', () => {
  const shape = (type, value) => ({
    id: 'r',
    type,
    original_width: 200,
    original_height: 100,
    value,
  });
  const EXTENT = { x: 5, y: 20, width: 15, height: 40 };
  const rectangle = (more) =>
    shape('rectanglelabels', { ...EXTENT, rectanglelabels: ['table'], ...more });
  const task = (image, ...annotations) => ({ annotations, data: { image } });

  test('finds uploads and local files, and passes over unfinished tasks', async () => {
    const pages = await clean(
      tree({
        'export.json': [
          task('/data/upload/3/0a1b2c3d-my_scan.png', { result: [rectangle()] }),
          task('/data/local-files/?d=work%2Fimages/b%20c.png', { result: [] }),
          task('/data/upload/3/skipped.png', { result: [], was_cancelled: true }),
          task('/data/upload/3/untouched.png'),
        ],
        'images/my scan.png': PAGE,
        'images/b c.png': PAGE,
      }),
    );
    expect(pages.map((page) => [basename(page.path), ...rowsOf(page)])).toEqual([
      ['my scan.png', TABLE],
      ['b c.png'],
    ]);
  });

  test('reads turned rectangles, polygons and separate labels, in the latest annotation', async () => {
    const result = [
      rectangle({ x: 50, rotation: 90 }),
      shape('polygonlabels', {
        points: [
          [0, 0],
          [50, 0],
          [50, 50],
        ],
        polygonlabels: ['seal'],
      }),
      shape('rectangle', EXTENT),
      shape('labels', { ...EXTENT, labels: ['table'] }),
      { type: 'relation' },
    ];
    const annotations = [
      { result, updated_at: '2024-02-01' },
      { result: [], updated_at: '2024-01-01' },
    ];
    const [page] = await clean(tree({ 'x.json': [task('a.png', ...annotations)], 'a.png': PAGE }));
    expect(rowsOf(page)).toEqual([['table', 60, 20, 100, 50], ['seal', 0, 0, 100, 50], TABLE]);
  });
});

test('cTDaR gives each table its quadrilateral, and no cells', async () => {
  const [page, empty] = await clean(
    tree({
      'Annotations/TestSet/a.xml':
        '<document filename="a.png"><table><Coords points="12,20 10,60 40,58 38,22"/><cell><Coords points="1,1 2,2 3,3 4,4"/></cell></table></document>',
      'Annotations/TestSet/b.xml': '<document filename="b.png"/>',
      'Images/TestSet/a.png': PAGE,
      'Images/TestSet/b.png': PAGE,
    }),
  );
  expect([page.split, rowsOf(page), empty.objects]).toEqual(['test', [TABLE], []]);
  expect(page.objects[0].polygons.flat(2)).toEqual([12, 20, 10, 60, 40, 58, 38, 22]);
});

describe('box CSV', () => {
  test.each([
    'b.png\na.png,10,20,40,60,table',
    'a.png,10,20,40,60,table\nb.png,,,,,\n',
    '\ufeffOur boxes\r\n\r\nLabel;File name;X1;Y1;X2;Y2\r\ntable;a.png;10,0;20;40;60\r\n;;;;;\r\n;b.png',
    'filename,width,height,class,xmin,ymin,xmax,ymax\na.png,400,200,table,20,40,80,120\nb.png',
    'image\tx\ty\tw\th\tlabel\na.png\t10\t20\t30\t40\ttable\nb.png',
    'image_id,x0,y0,x1,y1,width,height,class\na,10,20,40,60,30,40,table\nb',
    'C:\\scans\\a.png,10,20,40,60,table\nC:\\scans\\b.png',
  ])('reads %j', async (text) => {
    const pages = await clean(tree({ 'x.csv': text, 'images/a.png': PAGE, 'images/b.png': PAGE }));
    const rows = Object.fromEntries(pages.map((page) => [basename(page.path), rowsOf(page)]));
    expect(rows).toEqual({ 'a.png': [TABLE], 'b.png': [] });
  });

  test('does not guess at a separator of thousands', async () => {
    const root = tree({ 'x.csv': 'a.png;10;20;1.040;60;table', 'a.png': PAGE });
    expect((await listObjects([root])).problems[0]).toMatch(/line 1: "1.040" could be a decimal/);
  });

  test('gives back any boxes, whatever the separator and the order of columns', async () => {
    const start = fc.integer({ min: 4, max: 160 }).map((quarters) => quarters / 4);
    const label = fc.constantFrom('table', 'a, b', 'x;y', 'say "so"', '表');
    const row = fc
      .tuple(label, start, start, start, start)
      .map(([label, x, y, width, height]) => [label, x, y, x + width, y + height]);
    const order = fc.shuffledSubarray([0, 1, 2, 3, 4, 5], { minLength: 6 });
    const delimiter = fc.constantFrom(',', ';', '\t', '|');
    const property = fc.asyncProperty(
      fc.array(row, { minLength: 1 }),
      order,
      delimiter,
      async (rows, order, delimiter) => {
        const table = [
          ['file', 'class', 'xmin', 'ymin', 'xmax', 'ymax'],
          ...rows.map((row) => ['a.png', ...row]),
        ];
        const quoted = (cell) => `"${String(cell).replaceAll('"', '""')}"`;
        const lines = table.map((cells) => order.map((i) => quoted(cells[i])).join(delimiter));
        const [page] = await clean(tree({ 'x.csv': lines.join('\r\n'), 'a.png': PAGE }));
        expect(rowsOf(page)).toEqual(rows);
      },
    );
    await fc.assert(property, { seed: 1, numRuns: 40 });
  });
});

test('FUNSD marks words without text, and drops those without area', async () => {
  const [page] = await clean(
    tree({
      'training_data/annotations/a.json': funsdOf(
        ['To', 1, 2, 30, 12],
        [' ', 40, 2, 50, 12],
        ['x', 5, 5, 5, 9],
      ),
      'training_data/images/a.png': PAGE,
    }),
  );
  expect([page.split, page.objects]).toEqual([
    'train',
    [
      { label: 'word', box: [1, 2, 30, 12] },
      { label: 'word', box: [40, 2, 50, 12], isCrowd: true },
    ],
  ]);
});

describe('DocBank', () => {
  const token = (text, box, label) => [text, ...box, 0, 0, 0, 'CMR10', label].join('\t');
  /** A line of ten words, 10 high. */
  function line(x1, x2, y, { label = 'paragraph', last = 'words' } = {}) {
    const at = (i) => Math.round(x1 + ((x2 + 4 - x1) * i) / 10);
    return Array.from({ length: 10 }, (_, i) =>
      token(i < 9 ? 'words' : last, [at(i), y, at(i + 1) - 4, y + 10], label),
    );
  }
  const lines = (x1, x2, y, count, options) =>
    Array.from({ length: count }, (_, i) => line(x1, x2, y + 10 * i, options));
  const treeOf = (tokens) => tree({ 'p.txt': tokens.flat(3).join('\r\n'), 'p_ori.jpg': PAGE });

  test('merges tokens into the regions of two columns', async () => {
    const [page] = await clean(
      treeOf([
        token('7', [890, 40, 900, 50], 'paragraph'),
        line(100, 300, 100, { label: 'section' }),
        lines(100, 490, 120, 9),
        line(100, 300, 210, { last: 'end.' }),
        line(120, 490, 220),
        lines(100, 490, 230, 7),
        line(200, 400, 320, { label: 'equation' }),
        lines(510, 900, 100, 12, { label: 'reference' }),
        token('##LTFigure##', [510, 400, 700, 600], 'figure'),
        token('##LTFigure##', [720, 400, 900, 600], 'figure'),
        token('axis', [520, 500, 560, 510], 'paragraph'),
        token('##LTLine##', [100, 700, 490, 700], 'table'),
        lines(110, 480, 710, 4, { label: 'table' }),
      ]),
    );
    expect(rowsOf(page)).toEqual([
      ['figure', 102, 40, 180, 60],
      ['table', 20, 70, 98, 75],
      ['title', 20, 10, 60, 11],
      ['list', 102, 10, 180, 22],
      ['text', 20, 12, 98, 22],
      ['text', 20, 22, 98, 30],
    ]);
  });

  test('makes only sound boxes of any tokens', async () => {
    const place = fc.integer({ min: -5, max: 1005 });
    const any = fc
      .tuple(
        fc.constantFrom('words', 'end.', '1', '='),
        place,
        place,
        fc.nat(200),
        fc.nat(40),
        fc.constantFrom('paragraph', 'title', 'list', 'table', 'figure', 'equation'),
      )
      .map(([text, x, y, width, height, label]) =>
        token(text, [x, y, x + width, y + height], label),
      );
    const property = fc.asyncProperty(
      fc.array(any, { minLength: 1, maxLength: 80, size: 'max' }),
      async (tokens) => {
        expect(await clean(treeOf(tokens))).toHaveLength(1);
      },
    );
    await fc.assert(property, { seed: 2, numRuns: 60 });
  });
});
