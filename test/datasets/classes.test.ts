import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, relative } from 'node:path';
import { stringify } from 'csv-stringify/sync';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { listClasses } from '../../src/datasets/classes/listing.js';
import { setAside } from '../../src/datasets/split.js';
import { scratchFolder } from '../scratch.js';

const scratch = scratchFolder();
let sets = 0;

/** Writes `files`, and lists `source` among them as `path label [split] [page]`. */
async function list(files, source = '') {
  const root = scratch(`set${sets++}`);
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(`${root}/${name}`), { recursive: true });
    writeFileSync(`${root}/${name}`, content);
  }
  const { files: found, problems } = await listClasses([`${root}/${source}`]);
  const describe = ({ path, label, split, page }) =>
    [relative(root, path), label, split, page].filter(Boolean).join(' ');
  return { found: found.map(describe), problems };
}

describe('folders', () => {
  test('each is a class, however deep its files lie', async () => {
    const { found, problems } = await list({
      'a/1.png': '',
      'a/old/2.pdf': '',
      'b/3.tif': '',
      'b/.DS_Store': '',
      'notes.txt': '',
      'stray.png': '',
    });
    expect(found).toEqual(['a/1.png a', 'a/old/2.pdf a', 'b/3.tif b']);
    expect(problems).toEqual([expect.stringContaining('stray.png: it has no class')]);
  });

  test('train, val and test are splits, but a class may be called test', async () => {
    expect(
      (await list({ 'Train/a/1.png': '', 'val/a/2.png': '', 'test/a/3.png': '' })).found,
    ).toEqual(['Train/a/1.png a train', 'test/a/3.png a test', 'val/a/2.png a validation']);
    expect((await list({ 'essay/1.png': '', 'test/2.png': '' })).found).toEqual([
      'essay/1.png essay',
      'test/2.png test',
    ]);
  });

  test('one with no classes says what to give', async () => {
    await expect(list({ '1.png': '' })).rejects.toThrow('a sub-folder for each class');
  });
});

test("RVL-CDIP's lists give its names and its splits", async () => {
  const files = {
    'labels/train.txt': 'x/a b.tif 0\r\nx/c.tif 15\r\n',
    'labels/test.txt': 'x/d.tif 11',
    'images/x/c.tif': '',
    'images/x/d.tif': '',
  };
  expect((await list(files)).found).toEqual([
    'images/x/d.tif invoice test',
    'images/x/a b.tif letter train',
    'images/x/c.tif memo train',
  ]);
  expect((await list(files, 'labels/test.txt')).found).toEqual(['images/x/d.tif invoice test']);
});

describe('a CSV', () => {
  test.each([
    'file,label\na.png,memo\nb.png,tax form\n',
    '\ufeffFile Name;Class\r\na.png;memo\r\n;\r\nb.png;tax form',
    'My pages, 2025\n\nnote\tLABEL\tpath\n\tmemo\ta.png\nx\ttax form\tb.png\n',
    'sep=;\ra.png;memo\rb.png;tax form\r',
    '"image", "category"\n"a.png", "memo"\n"b.png", "tax form"\n',
    'Datei,Klasse,,\nmemo,a.png,,\ntax form,b.png,,\n',
  ])('as %j gives the same files', async (text) => {
    expect(await list({ 'list.csv': text }, 'list.csv')).toEqual({
      found: ['a.png memo', 'b.png tax form'],
      problems: [],
    });
  });

  test('gives back any names and labels that were written', async () => {
    const word = fc.stringMatching(/^[a-zé][a-zé,;|" ]{0,8}[a-z]$/);
    const property = fc.asyncProperty(
      fc.array(word, { minLength: 1 }),
      word,
      fc.constantFrom(',', ';', '\t', '|'),
      async (names, label, delimiter) => {
        const text = stringify(
          [['file', 'label'], ...names.map((name) => [`${name}.png`, label])],
          { delimiter },
        );
        expect((await list({ 'list.csv': text })).found).toEqual(
          names.map((name) => `${name}.png ${label}`),
        );
      },
    );
    await fc.assert(property, { seed: 1, numRuns: 50 });
  });

  test('may give pages and splits, and spell a label in several ways', async () => {
    const text =
      'file,page,label,split\na.pdf,2,Tax Form,train\nx\\b.pdf,,tax_form,val\nc.pdf,1,tax_form,TEST\n';
    expect((await list({ 'list.csv': text })).found).toEqual([
      'a.pdf tax_form train 2',
      'x/b.pdf tax_form validation',
      'c.pdf tax_form test 1',
    ]);
  });

  test('has each bad row named by its line', async () => {
    const text =
      'file,label,page\na.png,,\n\n,memo,\nb.png,memo,two\nc,d.png,memo,1\ne.png,memo,\n';
    const { found, problems } = await list({ 'list.csv': text });
    expect(found).toEqual(['e.png memo']);
    expect(problems.map((problem) => problem.split('list.csv: ')[1])).toEqual([
      'line 2: a.png has no label',
      'line 4: it names no file',
      'line 5: "two" is not a page number, from 1',
      expect.stringContaining('line 6: it has more cells'),
    ]);
  });

  test.each([
    ['file,label\n', 'it lists no files'],
    ['a.png,memo,red\n', 'head them "file" and "label"'],
    ['file,label,class\na.png,x,y\n', '"label" and "class" could each be the label'],
    [Buffer.from('file,label\na.png,d\xe9p\xf4t\n', 'latin1'), 'not UTF-8'],
  ])('that is empty or ambiguous is refused', async (text, message) => {
    await expect(list({ 'list.csv': text })).rejects.toThrow(message);
  });
});

test('setting aside loses no page, splits no file and leaves each class something to train on', () => {
  const files = fc.array(fc.tuple(fc.constantFrom('a', 'b', 'c'), fc.nat(30)));
  const property = fc.property(files, fc.integer(), (pairs, seed) => {
    const samples = pairs.map(([label, number]) => ({ label, path: `${label}/${number}.pdf` }));
    const { training, validation } = setAside(samples, seed);
    expect(training.length + validation.length).toBe(samples.length);
    expect(validation.filter(({ path }) => training.some((other) => other.path === path))).toEqual(
      [],
    );
    expect(new Set(training.map(({ label }) => label))).toEqual(
      new Set(pairs.map(([label]) => label)),
    );
  });
  fc.assert(property, { seed: 1 });
});
