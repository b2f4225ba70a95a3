import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { UsageError } from '../../system/errors.js';

export const DEFAULT_LANGUAGES: readonly string[] = ['eng'];

/** The packages hold the same network twice: alone, and beside a legacy engine that we never run. */
const MODEL_FOLDERS = ['4.0.0_best_int', '4.0.0'];
const CODE = /^[a-z]{3}(_[a-z]+)*$/;

export interface Language {
  code: string;
  /** The gzipped model. */
  path: string;
}

const packageOf = (code: string): string => `@tesseract.js-data/${code}`;

/** Looks from Pagewise's own folder, then from the current one, which serves a global install. */
function findModel(code: string): string | undefined {
  return [import.meta.url, join(process.cwd(), 'index.js')]
    .flatMap((origin) => createRequire(origin).resolve.paths(packageOf(code)) ?? [])
    .flatMap((modules) => MODEL_FOLDERS.map((folder) => join(modules, packageOf(code), folder)))
    .map((folder) => join(folder, `${code}.traineddata.gz`))
    .find((path) => existsSync(path));
}

export function findLanguages(codes: readonly string[]): Language[] {
  const wrong = codes.length === 0 ? '' : codes.find((code) => !CODE.test(code));
  if (wrong !== undefined) {
    throw new UsageError(
      `${JSON.stringify(wrong)} is not an OCR language: use Tesseract's codes, such as eng, deu, fra or chi_sim`,
    );
  }
  const languages: Language[] = [];
  const missing: string[] = [];
  for (const code of new Set(codes)) {
    const path = findModel(code);
    if (path) languages.push({ code, path });
    else missing.push(code);
  }
  if (missing.length > 0) {
    throw new UsageError(
      `OCR has no data for ${missing.join(' or ')}: run "npm install ${missing.map(packageOf).join(' ')}"`,
    );
  }
  return languages;
}

/** Throws a `UsageError` that says what to install. It loads nothing. */
export function checkLanguages(codes: readonly string[]): void {
  findLanguages(codes);
}
