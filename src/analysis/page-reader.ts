import type { Ocr } from '../documents/ocr/ocr.js';
import type { Page } from '../documents/page.js';
import type { WordFile } from '../documents/word-files/word-file.js';
import type { PageClass } from '../tasks/classify/predictor.js';
import { LIKELY } from '../tasks/detect/findings.js';
import { SpellingError } from '../tasks/docformer/spelling.js';
import type { PageWords } from '../tasks/docformer/text-page.js';
import { openOcr } from '../tasks/ocr.js';
import { UprightPage } from '../tasks/upright-page.js';
import { Models } from './models.js';
import { PARTS, type AnalyzeOptions } from './options.js';
import type { AnalyzedPage } from './result.js';
import { rounded, roundedLength } from './rounding.js';

/** The classes whose pages are filled in, and so have questions and answers. */
const FORM_CLASS = /(^|[^a-z])(form|questionnaire|invoice|specification)s?($|[^a-z])/i;

/** Computes the parts of a page that were asked for, and loads nothing for the others. */
export class PageReader {
  private constructor(
    private readonly models: Models,
    private readonly givesWords: boolean,
    private readonly ocr?: Ocr,
  ) {}

  static async open(options: AnalyzeOptions): Promise<PageReader> {
    const { only = PARTS } = options;
    const givesWords = only.includes('words') || only.includes('entities');
    const ocr = givesWords ? await openOcr(options) : undefined;
    const models = await Models.open(options);
    try {
      return new PageReader(
        models,
        givesWords,
        ocr ?? (models.classifier?.reads ? await openOcr(options) : undefined),
      );
    } catch (error) {
      await models.close();
      throw error;
    }
  }

  async read(page: Page, wordFile?: WordFile): Promise<AnalyzedPage> {
    const { number, width, height, unit } = page;
    const { classifier, detector } = this.models;
    const upright = new UprightPage(page);
    const reading = this.ocr ? wordsOf(upright, this.ocr, wordFile) : undefined;
    const classifying = classifier?.predict(upright, reading);
    const detecting = detector?.predict(upright, LIKELY);
    // The document is closed after its last page, so nothing may still be reading it by then.
    await Promise.allSettled(
      [classifying, detecting, reading].filter((part) => part !== undefined),
    );
    const [given, pageClass, found] = [
      this.givesWords ? await reading : undefined,
      await classifying,
      await detecting,
    ];
    const regions =
      found &&
      (await import('./regions.js')).arrangeRegions(
        found,
        given?.words,
        page,
        await upright.turns(),
      );
    return {
      number,
      width: roundedLength(width),
      height: roundedLength(height),
      unit,
      ...(pageClass && { class: rounded(pageClass) }),
      ...(regions && { regions: regions.map(rounded) }),
      ...(given && { words: given.words.map(({ text, box }) => rounded({ text, box })) }),
      ...(given && (await this.extract(upright, given, pageClass))),
    };
  }

  private async extract(
    upright: UprightPage,
    words: PageWords,
    pageClass?: PageClass,
  ): Promise<Partial<AnalyzedPage>> {
    const { extraction } = this.models;
    if (
      extraction === 'none' ||
      (extraction === 'forms' && !FORM_CLASS.test(pageClass?.label ?? ''))
    )
      return {};
    const [{ entitiesOn }, extractor] = await Promise.all([
      import('./entities.js'),
      this.models.extractor(),
    ]);
    try {
      const { entities, fields } = await entitiesOn(upright, words, extractor);
      return { entities: entities.map(rounded), fields: fields.map(rounded) };
    } catch (error) {
      // Entities that no one asked for must not cost a page its other parts.
      if (error instanceof SpellingError && extraction === 'forms')
        return { warning: `no entities: ${error.message}` };
      throw error;
    }
  }

  async close(): Promise<void> {
    await Promise.all([this.models.close(), this.ocr?.close()]);
  }
}

async function wordsOf(upright: UprightPage, ocr: Ocr, wordFile?: WordFile): Promise<PageWords> {
  const { page } = upright;
  const given = wordFile?.wordsOf(page);
  if (given) return { words: given, isOrdered: true };
  return {
    words: (await page.textLayer()) ?? (await ocr.read(page, await upright.turns())),
    isOrdered: false,
  };
}
