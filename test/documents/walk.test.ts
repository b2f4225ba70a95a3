import { execFileSync } from 'node:child_process';
import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, relative } from 'node:path';
import { expect, test } from 'vitest';
import { openDocument } from '../../src/documents/open.js';
import { walk } from '../../src/documents/walk.js';
import { scratchFolder } from '../scratch.js';

const scratch = scratchFolder();

function folderOf(name, files) {
  for (const [file, contents] of Object.entries(files)) {
    mkdirSync(dirname(scratch(name, file)), { recursive: true });
    writeFileSync(scratch(name, file), contents);
  }
  return scratch(name);
}

async function entriesOf(...paths) {
  const entries = [];
  for await (const entry of walk(paths)) entries.push(entry);
  return entries;
}

const namesIn = async (folder) =>
  (await entriesOf(folder)).map(({ path }) => relative(folder, path));
const empty = (...names) => Object.fromEntries(names.map((name) => [name, '']));

test('walks in natural order, whatever the case', async () => {
  const order = [
    'a/2.png',
    'a/10.png',
    'B.pdf',
    'page01.tif',
    'page1.tif',
    'page2.TIF',
    'Page10.HEIC',
  ];
  expect(await namesIn(folderOf('order', empty(...order.toReversed())))).toEqual(order);
});

test('passes over clutter and other files, and knows documents by their content', async () => {
  const folder = folderOf('mixed', {
    ...empty(
      '.DS_Store',
      '._a.pdf',
      '.git/x.png',
      '__MACOSX/a.pdf',
      'Thumbs.db',
      'a.json',
      'empty.pdf',
    ),
    'notes.txt': '%PDF-1.4',
    LICENSE: 'BM is not a bitmap, nor is this text',
    scan: '%PDF-1.4',
    'fax.001': 'II*\0',
  });
  expect(await namesIn(folder)).toEqual(['empty.pdf', 'fax.001', 'scan']);
});

test('yields what was named, as it was given', async () => {
  const named = `${folderOf('named', empty('.hidden.json', 'sub/a.png'))}/./sub/`;
  const bare = folderOf('bare', empty('a.txt'));
  expect(await entriesOf(scratch('named/.hidden.json'), scratch('gone.pdf'), bare, named)).toEqual([
    { path: scratch('named/.hidden.json') },
    { path: scratch('gone.pdf'), error: 'no such file or folder' },
    { path: bare, error: 'the folder holds no PDFs or images' },
    { path: `${named}a.png` },
  ]);
});

test.skipIf(process.platform === 'win32')('survives loops, dead links and pipes', async () => {
  const folder = folderOf('links', empty('sub/a.pdf'));
  symlinkSync(folder, scratch('links/sub/up'));
  symlinkSync('nowhere', scratch('links/dead.pdf'));
  symlinkSync('self', scratch('links/self'));
  execFileSync('mkfifo', [scratch('links/pipe.pdf')]);
  expect(await entriesOf(folder)).toEqual([
    { path: scratch('links/dead.pdf'), error: 'no such file or folder' },
    { path: scratch('links/sub/a.pdf') },
  ]);
  await expect(openDocument(scratch('links/pipe.pdf'))).rejects.toThrow(/a pipe or a device/);
});
