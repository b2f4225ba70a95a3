import { expect, test, vi } from 'vitest';
import { readWords } from '../../../src/documents/ocr/words.js';

const SCAN = { width: 1, height: 1, data: Uint8Array.of(0), dpi: 300 };
const line = (...words) => ({
  rowAttributes: { rowHeight: 20 },
  words: words.map(([text, confidence]) => ({ text, confidence, bbox: [10, 10, 50, 30] })),
});

test('drops what has no confidence, unless it is an amount or an address', () => {
  const lines = [
    line(['IIHTNIII', 0], ['|||', 0], [' ', 95], ['3.60%', 0], ['a@b.org', 0], ['Smudged', 5]),
  ];
  expect(readWords(SCAN, () => lines)).toEqual(
    ['3.60%', 'a@b.org', 'Smudged'].map((text) => ({ text, box: [8, 7, 52, 33] })),
  );
});

test('keeps a misread word in a line of text, but not bars', () => {
  const lines = [line(['GroBe', 0], ['und', 90], ['~', 0], ['HIIIIN', 0])];
  expect(readWords(SCAN, () => lines).map(({ text }) => text)).toEqual(['GroBe', 'und']);
});

test('reads a page once if that gives enough words', () => {
  const recognize = vi.fn(() => [line(...Array(10).fill(['word', 90]))]);
  expect(readWords(SCAN, recognize)).toHaveLength(10);
  expect(recognize).toHaveBeenCalledOnce();
});
