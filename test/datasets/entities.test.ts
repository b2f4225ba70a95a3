import { basename, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { fieldKindOf, valueOf } from '../../src/datasets/entities/fields.js';
import { holdsEntityLabels, listEntities } from '../../src/datasets/entities/listing.js';
import { matchValues } from '../../src/datasets/entities/values.js';
import { valueKey } from '../../src/metrics/entities.js';
import { scratchFolder } from '../scratch.js';
import { describeWithSharedData, sharedPath } from '../shared-data.js';
import { cocoOf, funsdOf, PAGE, writeTree } from './objects-writers.js';

const scratch = scratchFolder();
let trees = 0;
const tree = (files) => writeTree(scratch(String(trees++)), files);
const list = (files) => listEntities([tree(files)]);
const PAGES = { 'a.png': PAGE, 'b.png': PAGE };

const textsOf = ({ words, entities }) =>
  entities.map((entity) => `${entity.label}=${entity.words.map((at) => words[at].text).join(' ')}`);
const valuesByName = ({ documents }) =>
  Object.fromEntries(documents.map(({ path, values }) => [basename(path), values]));

const entity = (id, label, texts, linking = [], box = [10, 10, 50, 20]) => ({
  id,
  label,
  linking,
  words: texts.map((text) => ({ text, box })),
});
const FORM = [
  entity(7, 'header', ['Order'], [[7, 2]]),
  entity(1, 'other', ['page', ' ']),
  entity(4, 'answer', [''], [[2, 4]]),
  entity(3, 'answer', ['Ann', 'Lee'], [[3, 2]]),
  entity(2, 'question', ['Name:'], [[2, 3]]),
];

describe('FUNSD', () => {
  test.for([
    { 'testing_data/annotations/a.json': { form: FORM }, 'testing_data/images/a.png': PAGE },
    {
      'de.test.json': { lang: 'de', documents: [{ document: FORM, img: { fname: 'a.png' } }] },
      'de.test/a.png': PAGE,
    },
  ])('gives entities, and links from questions to answers (%#)', async (files) => {
    expect(await holdsEntityLabels(tree(files))).toBe(true);
    const { documents, labels, problems } = await list(files);
    expect([labels, problems]).toEqual([['header', 'answer', 'question'], []]);
    const [{ split, pages }] = documents;
    expect(split).toBe('test');
    expect(pages[0]).toMatchObject({ page: 1, width: 200, height: 100, links: [[2, 1]] });
    expect(pages[0].words).toHaveLength(5);
    expect(textsOf(pages[0])).toEqual(['header=Order', 'answer=Ann Lee', 'question=Name:']);
  });

  test.for([
    [entity(1, 'answer', ['x'], [[1, 9]]), 'a link names the id 9, which no entity has'],
    [entity(1, 'answer', ['x'], [], [50, 10, 10, 20]), 'of "x" is inverted'],
    [entity(1, 'answer', ['x'], [], [10, 10, 900, 20]), 'of "x" is off the page'],
    [entity(1, 'answer', ['x'], [], [10, 10]), '0.words.0.box'],
    [entity(1, '', ['x']), 'the entity that starts with "x" has no label'],
  ])('a bad label costs its form alone (%#)', async ([bad, cause]) => {
    const listing = await list({ ...PAGES, 'a.json': { form: FORM }, 'b.json': { form: [bad] } });
    expect(listing.documents).toHaveLength(1);
    expect(listing.problems).toEqual([expect.stringContaining(cause as string)]);
    expect(listing.problems[0]).toMatch(/b\.json: .*b\.png: /);
  });
});

test('CORD has inverted and overhanging words', async () => {
  const word = (text, x1, y1, x3, y3) => ({ text, quad: { x1, y1, x2: x3, y2: y1, x3, y3 } });
  const { documents, problems } = await list({
    'dev/image/r.png': PAGE,
    'dev/json/r.json': {
      valid_line: [
        {
          category: 'menu.nm',
          words: [word('Iced', -20, 20, 80, 40), word('tea', 160, 40, 90, 20)],
        },
      ],
      meta: { image_size: { width: 400, height: 200 } },
    },
  });
  const [{ split, pages }] = documents;
  expect([split, problems, textsOf(pages[0])]).toEqual(['validation', [], ['menu.nm=Iced tea']]);
  expect(pages[0].words.map(({ box }) => box)).toEqual([
    [0, 10, 40, 20],
    [45, 10, 80, 20],
  ]);
});

describe('SROIE', () => {
  const lines = '10,10,110,10,110,20,10,20,TOTAL 9,00\r\n';
  const key = JSON.stringify({ total: '9,00', date: '' });

  test.for([
    { 'img/r.png': PAGE, 'box/r.csv': lines, 'key/r.json': key },
    { 'img/r.png': PAGE, 'box/r.txt': lines, 'entities/r.txt': key },
    { 'task1/r.png': PAGE, 'task1/r.txt': lines, 'task2/r.png': PAGE, 'task2/r.txt': key },
    { 'r.png': PAGE, 'r.txt': lines, 'r.json': key },
  ])('gives words and values (%#)', async (files) => {
    const { documents, problems } = await list(files);
    expect(problems).toEqual([]);
    const words = [
      { text: 'TOTAL', box: [10, 10, 60, 20] },
      { text: '9,00', box: [70, 10, 110, 20] },
    ];
    expect(documents).toMatchObject([{ pages: [{ words, entities: [] }] }]);
    expect(documents[0].values).toEqual({ total: ['9,00'] });
  });

  test('names a bad line, broken fields and a missing image', async () => {
    const { documents, problems } = await list({
      'img/a.png': PAGE,
      'img/b.png': PAGE,
      'box/a.csv': `${lines}10,10,x,10,110,20,10,20,CASH\n`,
      'key/a.json': key,
      'key/b.json': '{"total": ',
      'key/c.json': key,
    });
    expect(documents).toEqual([]);
    expect(problems.sort()).toEqual([
      expect.stringMatching(/a\.csv: .*line 2/),
      expect.stringMatching(/b\.json: it is not valid JSON/),
      expect.stringMatching(/c\.json: no such image/),
    ]);
  });
});

describe('Kleister', () => {
  const packed = Buffer.from(
    '/Td6WFoAAATm1rRGAgAhARYAAAB0L+Wj4AAsACpdADCLigcjxi5LYLVsxXL9+oI83MdDTazwJ+3bVTwUh7idg4WDOrNP4vOGSgAAAAJ3UnkKgXc4AAFGLd0BesMftvN9AQAAAAAEWVo=',
    'base64',
  );
  const files = {
    'documents/a.png': PAGE,
    'documents/b.png': PAGE,
    'in-header.tsv': 'filename\tkeys\ttext_best\n',
    'dev-0/expected.tsv': 'party=Acme_Inc. party=Bolt term=3_years\n\n',
  };

  test.for([
    ['dev-0/in.tsv', 'a.png\tparty term\ttext\nb.png\tparty\tmore\n'],
    ['dev-0/in.tsv.xz', packed],
  ] as const)('reads %s', async ([name, content]) => {
    const root = tree({ ...files, [name]: content });
    for (const entry of [root, join(root, name)]) {
      const listing = await listEntities([entry]);
      expect(valuesByName(listing)).toEqual({
        'a.png': { party: ['Acme Inc.', 'Bolt'], term: ['3 years'] },
        'b.png': {},
      });
      expect([listing.documents[0].split, listing.problems]).toEqual(['validation', []]);
    }
  });

  test('refuses lists that differ in length, or are damaged', async () => {
    await expect(list({ ...files, 'dev-0/in.tsv': 'a.png\nb.png\nc.png\n' })).rejects.toThrow(
      /it has 2 lines, and .* has 3/,
    );
    await expect(list({ ...files, 'dev-0/in.tsv.xz': packed.subarray(0, 40) })).rejects.toThrow(
      'cannot be unpacked',
    );
  });
});

describe('Label Studio', () => {
  const region = (id, label, x, text?) => {
    const shape = { x, y: 10, width: 20, height: 20 };
    return [
      { id, type: 'rectanglelabels', value: { ...shape, rectanglelabels: label ? [label] : [] } },
      ...(text ? [{ id, type: 'textarea', value: { ...shape, text: [text] } }] : []),
    ];
  };
  const relation = (from, to) => ({ type: 'relation', from_id: from, to_id: to });
  const exported = (...results) => ({
    'a.png': PAGE,
    'export.json': [{ data: { ocr: 'a.png' }, annotations: [{ result: results.flat() }] }],
  });

  test('transcribed regions are words', async () => {
    const files = exported(
      region('q', 'Question', 0, 'Name:'),
      region('a', 'Answer', 30, 'Ann\nLee'),
      region('o', '', 60, 'note'),
      relation('a', 'q'),
    );
    expect(await holdsEntityLabels(tree(files))).toBe(true);
    const [page] = (await list(files)).documents[0].pages;
    expect([textsOf(page), page.links]).toEqual([['Question=Name:', 'Answer=Ann Lee'], [[0, 1]]]);
    expect(page.words[2]).toEqual({ text: 'Lee', box: [60, 20, 100, 30] });
  });

  test('bare regions are areas', async () => {
    const files = exported(region('i', 'item', 0), region('p', 'price', 30), relation('i', 'p'));
    expect(await holdsEntityLabels(tree(files))).toBe(false);
    const [{ pages, areas, areaLinks }] = (await list(files)).documents;
    expect([pages, areaLinks]).toEqual([undefined, [[0, 1]]]);
    expect(areas[1]).toEqual({ page: 1, label: 'price', box: [60, 10, 100, 30] });
  });

  test('a dangling relation is named', async () => {
    const { problems } = await list(exported(region('q', 'question', 0), relation('q', 'z')));
    expect(problems).toEqual([expect.stringMatching(/export\.json: .*a\.png: .*the id z/)]);
  });
});

describe('value tables', () => {
  const a = { total: 9.5, party: ['Acme, Inc.', 'Bolt'] };
  const b = { Total: '3', party: null };
  const rows = [
    ['a.png', 'total', '9.5'],
    ['a.png', 'party', 'Acme, Inc.'],
    ['b.png', 'Total', '3'],
    ['b.png', 'party', ''],
    ['a.png', 'party', 'Bolt'],
  ];
  const csv = (separator, end) =>
    rows.map((row) => row.map((cell) => `"${cell}"`).join(separator) + end).join('');

  test.for(
    Object.entries({
      'long CSV': { 'v.csv': `file,field,value\n${csv(',', '\n')}` },
      'a spreadsheet': {
        'v.csv': `\uFEFFSource;Accounts\r\n;;\r\nFile Name;KEY;Value\r\n${csv(';', '\r\n')};;\r\n`,
      },
      'wide TSV': {
        'v.tsv': '\tfile\ttotal\tparty\tparty\n0\ta\t9.5\tAcme, Inc.\tBolt\n1\tb\t3\n',
      },
      'JSON rows': { 'v.json': rows.map(([file, field, value]) => ({ file, field, value })) },
      'JSON documents': {
        'v.json': [
          { file: 'a.png', ...a },
          { file: 'b.png', fields: b },
        ],
      },
      'JSON by file': { 'v.json': { 'a.png': a, 'b.png': b } },
      'JSON by stem': { 'v.json': { a, b } },
      'JSON beside each': { 'a.json': a, 'b.png.json': { fields: [{ key: 'TOTAL', value: 3 }] } },
    }),
  )('%s', async ([, files]) => {
    expect(await holdsEntityLabels(tree({ ...PAGES, ...files }))).toBe(true);
    const listing = await list({ ...PAGES, ...files });
    expect([listing.labels, listing.problems]).toEqual([['total', 'party'], []]);
    expect(valuesByName(listing)).toEqual({
      'a.png': { total: ['9.5'], party: ['Acme, Inc.', 'Bolt'] },
      'b.png': { total: ['3'] },
    });
  });

  test('what programs write for no value, or for a number, is read as such', async () => {
    const listing = await list({ ...PAGES, 'v.csv': 'file,total,date\na.png,1.2345E+03,NaN\n' });
    expect(valuesByName(listing)).toEqual({ 'a.png': { total: ['1234.5'] } });
  });

  test('nested fields are named by their paths', async () => {
    const listing = await list({ ...PAGES, 'a.json': { items: [{ price: 1 }, { price: 2 }] } });
    expect(valuesByName(listing)).toEqual({ 'a.png': { 'items.price': ['1', '2'] } });
  });

  test.for([
    ['b.png,total,1,250.00,test', /b\.png: line 3: it has more cells/],
    ['b.png,total,1,later', /b\.png: line 3: "later" is not train/],
    ['b.png,total,1,test\nb.png,date,2,train', /b\.png: line 4: it is in both test and train/],
    ['b.png,,1,', /b\.png: the value "1" has no label/],
    ['c.png,total,1,', /c\.png: no such image/],
    ['broken.png,total,1,', /broken\.png: /],
    [',total,1,', /line 3: it names no file/],
  ] as const)('the row %j is named', async ([row, problem]) => {
    const table = `file,field,value,split\na.png,total,9,val\n${row}\n`;
    const listing = await list({ ...PAGES, 'broken.png': 'no image', 'v.csv': table });
    expect(listing.documents).toMatchObject([{ split: 'validation', values: { total: ['9'] } }]);
    expect(listing.problems).toEqual([expect.stringMatching(problem)]);
  });
});

test.for(
  Object.entries({
    classes: { 'labels.csv': 'file,label,split\na.png,memo,train\n' },
    'box CSV': { 'boxes.csv': 'file,x1,y1,x2,y2,class\na.png,1,1,9,9,table\n' },
    'synthetic pages': {
      'annotations.json': cocoOf({ 'a.png': [] }),
      'words/a.json': funsdOf(['word', 1, 1, 9, 9]),
    },
    "an OCR service's words": { 'a.json': { Blocks: [{ BlockType: 'PAGE' }] } },
    'bare pages': {},
  }),
)('%s are not entity labels', async ([, files]) => {
  expect(await holdsEntityLabels(tree({ ...PAGES, ...files }))).toBe(false);
});

test('data with no labels is refused, with the formats that are read', async () => {
  await expect(list(PAGES)).rejects.toThrow(/holds no entity labels or values: .*FUNSD/);
  await expect(listEntities([scratch('absent')])).rejects.toThrow('no such file');
  expect(await holdsEntityLabels(scratch('absent'))).toBe(false);
});

describeWithSharedData('public entity labels', () => {
  test("FUNSD's test split has 1,998 entities", async () => {
    const { documents, problems } = await listEntities([sharedPath('funsd')]);
    const tested = documents.filter(({ split }) => split === 'test');
    expect([documents.length, tested.length, problems]).toEqual([199, 50, []]);
    expect(tested.flatMap(({ pages }) => pages[0].entities)).toHaveLength(1998);
  });

  test("SROIE's values are found, and read back", async () => {
    const { documents, labels, problems } = await listEntities([sharedPath('sroie')]);
    expect([documents.length, problems]).toEqual([300, []]);
    const spellings = documents.flatMap(({ pages: [{ words }], values }) => {
      const [entities] = matchValues([words], values).entities;
      return Object.entries(values).map(([field, [value]]) => {
        const first = entities.find(({ label }) => label === field);
        return { field, value, text: first?.words.map((at) => words[at].text).join(' ') ?? '' };
      });
    });
    const right = labels.flatMap((label) => {
      const own = spellings.filter(({ field }) => field === label);
      const kind = fieldKindOf(
        own.map(({ value }) => value),
        own,
      );
      return own.filter(({ text, value }) => valueKey(valueOf(text, kind)) === valueKey(value));
    });
    expect(spellings.filter(({ text }) => text).length / spellings.length).toBeGreaterThan(0.995);
    expect(right.length / spellings.length).toBeGreaterThan(0.94);
  });

  test.for(['rvl_cdip', 'ctdar2019_modern', 'unlv_tables', 'publaynet', 'docbank'])(
    '%s holds none',
    async (name) => expect(await holdsEntityLabels(sharedPath(name))).toBe(false),
  );
});
