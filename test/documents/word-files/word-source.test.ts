import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { expect, test } from 'vitest';
import { openWordSource } from '../../../src/documents/word-files/word-source.js';
import { scratchFolder } from '../../scratch.js';
import { FORMATS } from './writers.js';

const scratch = scratchFolder();
const FRAME = { number: 1, width: 40, height: 80, unit: 'px' };
const saying = (text) => [{ width: 40, height: 80, words: [{ text, box: [1, 2, 3, 4] }] }];

/** Writes the files, and gives a function from a document's path to its one word. */
async function open(name, files) {
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(scratch(path)), { recursive: true });
    writeFileSync(scratch(path), text);
  }
  const source = await openWordSource(scratch(name));
  return async (path) => (await source.forDocument(path)).wordsOf(FRAME)[0].text;
}

test('matches a folder by name, past documents, labels and folders of that name', async () => {
  const wordOf = await open('mixed', {
    'mixed/box/a.1.csv': FORMATS.sroie(saying('first')),
    'mixed/key/a.1.json': '{"total":"9.00"}',
    'mixed/img/a.1.jpg': FORMATS.sroie(saying('picture')),
    'mixed/b/B.HOCR': FORMATS.hocr(saying('second')),
    'mixed/c.pdf.ocr.json': FORMATS.azure3(saying('third')),
    'mixed/d.txt': 'Dear reader,',
  });
  const documents = ['scans/a.1.jpg', 'b.tif', 'c.pdf'];
  expect(await Promise.all(documents.map(wordOf))).toEqual(['first', 'second', 'third']);
  await expect(wordOf('d.png')).rejects.toThrow('d.txt: not a word file');
  await expect(wordOf('e.png')).rejects.toThrow('no word file matches e.png');
});

test('tells namesakes apart by their folders, or says that it cannot', async () => {
  const wordOf = await open('years', {
    'years/2023/a.tsv': FORMATS.tsv(saying('old')),
    'years/2024/a.tsv': FORMATS.tsv(saying('new')),
  });
  expect(await wordOf('scans/2024/a.png')).toBe('new');
  await expect(wordOf('a.png')).rejects.toThrow(/2 word files match a.png \(.*2023.*2024/);
});

test('finds a document among JSON lines by its source', async () => {
  const sources = ['a.png', 'in\\2023\\b.png', './in/2024/b.png', 'b.png'];
  const lines = sources.map((source) => FORMATS.pagewise(saying(source), source));
  const text = [...lines, '{"source":"bad.png","error":"torn"}'].join('\n');
  const wordOf = await open('all.jsonl', { 'all.jsonl': text });
  expect(await wordOf('moved/a.png')).toBe('a.png');
  expect(await wordOf('in/2023/b.png')).toBe(sources[1]);
  expect(await wordOf('/home/in/2024/b.png')).toBe(sources[2]);
  expect(await wordOf('b.png')).toBe('b.png');
  await expect(wordOf('c.png')).rejects.toThrow('none of its 5 documents have the source c.png');
  await expect(wordOf('bad.png')).rejects.toThrow('no words for page 1');
});

test('uses a named file whatever the document is called', async () => {
  const wordOf = await open('one.json', { 'one.json': FORMATS.pagewise(saying('only')) });
  expect(await wordOf('renamed.pdf')).toBe('only');
});

test('names a path that is not there', async () => {
  await expect(open('absent', {})).rejects.toThrow('absent: no such file or folder');
});
