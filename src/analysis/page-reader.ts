import type { Ocr } from '../documents/ocr/ocr.js';
import type { Page, Word } from '../documents/page.js';
import type { WordFile } from '../documents/word-files/word-file.js';
import type { Box } from '../geometry/box.js';
import { LIKELY } from '../tasks/detect/findings.js';
import { UprightPage } from '../tasks/upright-page.js';
import { openModels, type Models } from './models.js';
import { PARTS, type AnalyzeOptions } from './options.js';
import { arrangeRegions, type Region } from './regions.js';
import type { AnalyzedPage } from './result.js';

const rounded = (length: number): number => Math.round(length * 100) / 100;

async function openOcr({ languages, threads }: AnalyzeOptions): Promise<Ocr> {
  const { MAX_DEFAULT_WORKERS, Ocr } = await import('../documents/ocr/ocr.js');
  return new Ocr({ languages, workers: threads && Math.min(threads, MAX_DEFAULT_WORKERS) });
}

/** Computes the parts of a page that were asked for, and loads nothing for the others. */
export class PageReader {
  private constructor(
    private readonly models: Models,
    private readonly ocr?: Ocr,
  ) {}

  static async open(options: AnalyzeOptions): Promise<PageReader> {
    const { only = PARTS } = options;
    const ocr = only.includes('words') ? await openOcr(options) : undefined;
    return new PageReader(await openModels(options), ocr);
  }

  async read(page: Page, wordFile?: WordFile): Promise<AnalyzedPage> {
    const { number, width, height, unit } = page;
    const upright = new UprightPage(page);
    const classifying = Promise.resolve(this.models.classifier?.predict(upright));
    const detecting = Promise.resolve(this.models.detector?.predict(upright, LIKELY));
    const reading = Promise.resolve(this.ocr && wordsOf(upright, this.ocr, wordFile));
    // The document is closed after its last page, so nothing may still be reading it by then.
    await Promise.allSettled([classifying, detecting, reading]);
    const [pageClass, found, words] = [await classifying, await detecting, await reading];
    const regions = found && arrangeRegions(found, words, page, await upright.turns());
    return {
      number,
      width: rounded(width),
      height: rounded(height),
      unit,
      ...(pageClass && { class: pageClass }),
      ...(regions && { regions: regions.map(roundedRegion) }),
      ...(words && {
        words: words.map(({ text, box }) => ({ text, box: box.map(rounded) as Box })),
      }),
    };
  }

  async close(): Promise<void> {
    const { classifier, detector } = this.models;
    await Promise.all([classifier?.close(), detector?.close(), this.ocr?.close()]);
  }
}

function roundedRegion({ label, score, box, polygons, text }: Region): Region {
  return {
    label,
    score: Number(score.toFixed(6)),
    box: box.map(rounded) as Box,
    ...(polygons && {
      polygons: polygons.map((corners) => corners.map(([x, y]) => [rounded(x), rounded(y)])),
    }),
    ...(text !== undefined && { text }),
  };
}

async function wordsOf(upright: UprightPage, ocr: Ocr, wordFile?: WordFile): Promise<Word[]> {
  const { page } = upright;
  return (
    wordFile?.wordsOf(page) ?? (await page.textLayer()) ?? ocr.read(page, await upright.turns())
  );
}
