import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { openDocument } from '../../../src/documents/open.js';
import { readWordFile } from '../../../src/documents/word-files/word-file.js';
import { openWordSource } from '../../../src/documents/word-files/word-source.js';
import { describeWithSharedData, sharedPath } from '../../shared-data.js';

async function wordsOf(name, width, height, unit = 'px') {
  const file = await readWordFile(sharedPath('real_world_files/ocr', name));
  const words = file.wordsOf({ number: 1, width, height, unit });
  return words.map(({ text, box }) => ({ text, box: box.map(Math.round) }));
}

describeWithSharedData('real word files', () => {
  test("Tesseract's three formats agree", async () => {
    const words = await wordsOf('CCITT_1.tsv', 1728, 2376);
    expect(words[1]).toEqual({ text: 'SLEREXE', box: [552, 171, 775, 208] });
    expect(await wordsOf('CCITT_1.hocr', 1728, 2376)).toEqual(words);
    expect(await wordsOf('CCITT_1.xml', 1728, 2376)).toEqual(words);
  });

  test.each([
    ['test.alto2.xml', [1720, 2500], '142', [942, 180, 1002, 211]],
    ['financial-document-response.json', [1084, 1392], 'IV.', [75, 68, 92, 80]],
    ['sample-layout-output.json', [612, 792, 'pt'], 'UNITED', [251, 49, 302, 59]],
  ])('%s', async (name, frame, text, box) => {
    expect((await wordsOf(name, ...frame))[0]).toEqual({ text, box });
  });

  test.each([
    ['sroie', 'img'],
    ['funsd/training_data', 'images'],
  ])('every page of %s finds its words', async (folder, images) => {
    const source = await openWordSource(sharedPath(folder));
    for (const name of readdirSync(sharedPath(folder, images))) {
      const path = sharedPath(folder, images, name);
      const document = await openDocument(path);
      const words = (await source.forDocument(path)).wordsOf(await document.page(1));
      await document.close();
      expect(words.length, name).toBeGreaterThan(10);
    }
  });
});
