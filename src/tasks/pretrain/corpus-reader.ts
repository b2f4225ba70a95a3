import type { CorpusOptions, CorpusPage } from '../../datasets/corpus/pages.js';
import { histogram } from '../../datasets/raster-edits.js';
import { toGrey } from '../../documents/grey.js';
import { openDocument } from '../../documents/open.js';
import type { Raster } from '../../documents/page.js';
import { causeOf } from '../../system/errors.js';
import { describePage } from '../labelled-pages.js';
import { UprightPage } from '../upright-page.js';

/** A corpus that fits is decoded once. Of a larger one, the first pages stay. */
const KEPT_BYTES = 5e8;
/** What a page is reckoned to hold beside its pixels. */
const OTHER_BYTES = 2e4;
/** Ink differs from the paper by this many greys, and covers this share of a page that is not blank. */
const [INK_CONTRAST, LEAST_INK] = [32, 3e-4];

export interface Pictured {
  raster?: Raster;
}

/** What a task keeps of a page, or nothing if it has nothing to learn from it. */
export type Preparer<Sample> = (page: UprightPage, of: CorpusPage) => Promise<Sample | undefined>;

export function isBlank(raster: Raster): boolean {
  const counts = histogram(toGrey(raster), 0);
  const paper = counts.indexOf(Math.max(...counts));
  const ink = counts.filter((_, grey) => Math.abs(grey - paper) > INK_CONTRAST);
  return ink.reduce((sum, count) => sum + count, 0) < LEAST_INK * raster.width * raster.height;
}

/** Decodes the pages of a corpus. One that is corrupt is named as a problem, and gives nothing. */
export class CorpusReader<Sample extends Pictured> {
  private readonly kept = new Map<string, Promise<Sample | undefined>>();
  private room = KEPT_BYTES;

  constructor(
    private readonly prepare: Preparer<Sample>,
    readonly options: CorpusOptions,
  ) {}

  read(page: CorpusPage): Promise<Sample | undefined> {
    const name = describePage(page);
    const sample = this.kept.get(name) ?? this.decode(page).then((found) => this.keep(name, found));
    this.kept.set(name, sample);
    return sample;
  }

  private async decode(page: CorpusPage): Promise<Sample | undefined> {
    try {
      const document = await openDocument(page.bytes ?? page.path, this.options);
      try {
        return await this.prepare(new UprightPage(await document.page(page.page)), page);
      } finally {
        await document.close();
      }
    } catch (error) {
      this.options.onProblem(`${describePage(page)}: ${causeOf(error)}`);
      return undefined;
    }
  }

  private keep(name: string, sample: Sample | undefined): Sample | undefined {
    const size = OTHER_BYTES + (sample?.raster?.data.length ?? 0);
    if (size <= this.room) this.room -= size;
    else this.kept.delete(name);
    return sample;
  }
}
