import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { checkLanguages, findLanguages } from '../../../src/documents/ocr/languages.js';
import { UsageError } from '../../../src/system/errors.js';
import { scratchFolder } from '../../scratch.js';

const scratch = scratchFolder();

test('says what to install', () => {
  expect(() => checkLanguages(['cym', 'eng', 'chi_tra'])).toThrow(
    new UsageError(
      'OCR has no data for cym or chi_tra: run "npm install @tesseract.js-data/cym @tesseract.js-data/chi_tra"',
    ),
  );
});

test.each([[['de']], [['../eng']], [['eng', '']], [[]]])('refuses the codes %j', (codes) => {
  expect(() => checkLanguages(codes)).toThrow(/is not an OCR language/);
});

test('finds data beside Pagewise and under the current folder', () => {
  const folder = scratch('node_modules/@tesseract.js-data/cym/4.0.0');
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, 'cym.traineddata.gz'), '');
  vi.spyOn(process, 'cwd').mockReturnValue(scratch());
  expect(findLanguages(['cym', 'eng', 'cym'])).toEqual([
    { code: 'cym', path: join(folder, 'cym.traineddata.gz') },
    { code: 'eng', path: expect.stringContaining('4.0.0_best_int') },
  ]);
});
