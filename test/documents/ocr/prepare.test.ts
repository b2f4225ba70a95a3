import { expect, test } from 'vitest';
import { readingLength } from '../../../src/documents/ocr/prepare.js';

test.each([
  ['a letter page at 300 dpi', { width: 612, height: 792, unit: 'pt' }, 3300],
  ['a poster at 16 megapixels', { width: 3000, height: 3000, unit: 'pt' }, 4000],
  ['a coarse scan at 200 dpi', { width: 850, height: 1100, unit: 'px' }, 2200],
  ['a snippet three times as large', { width: 200, height: 40, unit: 'px' }, 600],
  ['a good scan as it is', { width: 2550, height: 3300, unit: 'px', dpi: 300 }, 3300],
  ['a very fine scan smaller', { width: 10000, height: 10000, unit: 'px', dpi: 1200 }, 4000],
  ['a large sheet as it is', { width: 5000, height: 7000, unit: 'px', dpi: 300 }, 7000],
  ['a long strip within 16 bits', { width: 100, height: 50000, unit: 'px' }, 32000],
])('reads %s', (_, page, length) => {
  expect(readingLength(page)).toBe(length);
});
