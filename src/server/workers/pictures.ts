// The jobs that look at a document's pages without the Analyzer.
import { regionsOf } from '../../analysis/page-reader.js';
import { rounded, roundedLength } from '../../analysis/rounding.js';
import { openDocument } from '../../documents/open.js';
import type { OpenOptions, Page } from '../../documents/page.js';
import { toSharp } from '../../documents/raster.js';
import { causeOf } from '../../system/errors.js';
import { UprightPage } from '../../tasks/upright-page.js';
import type { Correction } from '../corrections/correction.js';
import { documentIdOf } from '../corrections/store.js';
import type { DocumentHead, PictureLine } from '../viewer-answers.js';

/** A letter page at 200 dpi: enough to read, for people and for every model. */
const LONG_SIDE = 2200;

export interface DocumentJob {
  file: Uint8Array;
  password?: string;
}

/** A page of a saved document. */
export interface PageJob {
  path: string;
  number: number;
  password?: string;
}

export interface RegionsJob extends PageJob {
  correction: Correction;
}

export const lineOf = (value: object): Buffer => Buffer.from(`${JSON.stringify(value)}\n`);

async function pictureOf(page: Page): Promise<PictureLine['picture']> {
  const raster = await page.render({ longSide: LONG_SIDE });
  const jpeg = await toSharp(raster).jpeg({ quality: 85 }).toBuffer();
  const size = { width: roundedLength(page.width), height: roundedLength(page.height) };
  return { size, jpeg: jpeg.toString('base64') };
}

/** A head, and then a line for each page. */
export async function* picturesOf(
  { file }: DocumentJob,
  opening: OpenOptions,
): AsyncGenerator<Uint8Array, void> {
  const document = await openDocument(file, opening);
  try {
    const { pageCount } = document;
    yield lineOf({ id: documentIdOf(file), pageCount } satisfies DocumentHead);
    for (let number = 1; number <= pageCount; number++) {
      const line: PictureLine = await document
        .page(number)
        .then(pictureOf)
        .then((picture) => ({ number, picture }))
        .catch((error: unknown) => ({ number, fault: causeOf(error) }));
      yield lineOf(line);
    }
  } finally {
    await document.close();
  }
}

async function withPage<T>(
  { path, number }: PageJob,
  opening: OpenOptions,
  use: (page: Page) => Promise<T>,
): Promise<T> {
  const document = await openDocument(path, opening);
  try {
    return await use(await document.page(number));
  } finally {
    await document.close();
  }
}

export function pngOf(job: PageJob, opening: OpenOptions): Promise<Uint8Array> {
  return withPage(job, opening, async (page) =>
    toSharp(await page.render({ longSide: LONG_SIDE }))
      .png()
      .toBuffer(),
  );
}

/** The corrected regions as `analyze` would give them: in reading order, with text and cells. */
export function regionsOn(job: RegionsJob, opening: OpenOptions): Promise<Uint8Array> {
  const { regions = [], words = [] } = job.correction;
  return withPage(job, opening, async (page) => {
    const certain = regions.map((region) => ({ ...region, score: 1 }));
    return lineOf((await regionsOf(new UprightPage(page), certain, words)).map(rounded));
  });
}
