import type { Ocr } from '../documents/ocr/ocr.js';
import type { Page, Word } from '../documents/page.js';
import type { WordFile } from '../documents/word-files/word-file.js';
import type { Box } from '../geometry/box.js';
import { UsageError } from '../system/errors.js';
import type { ClassPredictor } from '../tasks/classify/predictor.js';
import { UprightPage } from '../tasks/upright-page.js';
import { PARTS, type AnalyzeOptions } from './options.js';
import type { AnalyzedPage } from './result.js';

const rounded = (length: number): number => Math.round(length * 100) / 100;

async function openClassifier(options: AnalyzeOptions): Promise<ClassPredictor> {
  const { models = [], onProgress } = options;
  if (models.length > 1)
    throw new UsageError(`give one model for each task, not ${models.join(' and ')}`);
  const [{ builtInPath, locateModel }, { ClassPredictor }] = await Promise.all([
    import('../weights/locate.js'),
    import('../tasks/classify/predictor.js'),
  ]);
  return ClassPredictor.open(
    await locateModel(models[0] ?? builtInPath('classifier'), onProgress),
    options,
  );
}

async function openOcr({ languages, threads }: AnalyzeOptions): Promise<Ocr> {
  const { MAX_DEFAULT_WORKERS, Ocr } = await import('../documents/ocr/ocr.js');
  return new Ocr({ languages, workers: threads && Math.min(threads, MAX_DEFAULT_WORKERS) });
}

/** Computes the parts of a page that were asked for, and loads nothing for the others. */
export class PageReader {
  private constructor(
    private readonly classifier?: ClassPredictor,
    private readonly ocr?: Ocr,
  ) {}

  static async open(options: AnalyzeOptions): Promise<PageReader> {
    const { only = PARTS } = options;
    const ocr = only.includes('words') ? await openOcr(options) : undefined;
    return new PageReader(only.includes('class') ? await openClassifier(options) : undefined, ocr);
  }

  async read(page: Page, wordFile?: WordFile): Promise<AnalyzedPage> {
    const { number, width, height, unit } = page;
    const upright = new UprightPage(page);
    const classifying = Promise.resolve(this.classifier?.predict(upright));
    const reading = Promise.resolve(this.ocr && wordsOf(upright, this.ocr, wordFile));
    // The document is closed after its last page, so nothing may still be reading it by then.
    await Promise.allSettled([classifying, reading]);
    const [pageClass, words] = [await classifying, await reading];
    return {
      number,
      width: rounded(width),
      height: rounded(height),
      unit,
      ...(pageClass && { class: pageClass }),
      ...(words && {
        words: words.map(({ text, box }) => ({ text, box: box.map(rounded) as Box })),
      }),
    };
  }

  async close(): Promise<void> {
    await Promise.all([this.classifier?.close(), this.ocr?.close()]);
  }
}

async function wordsOf(upright: UprightPage, ocr: Ocr, wordFile?: WordFile): Promise<Word[]> {
  const { page } = upright;
  return (
    wordFile?.wordsOf(page) ?? (await page.textLayer()) ?? ocr.read(page, await upright.turns())
  );
}
