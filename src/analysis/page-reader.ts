// The parts of one page that a call asked for.
import type { Ocr } from '../documents/ocr/ocr.js';
import type { Page, Word } from '../documents/page.js';
import type { WordFile } from '../documents/word-files/word-file.js';
import { ownTurn } from '../system/own-turn.js';
import type { PageClass } from '../tasks/classify/predictor.js';
import { LIKELY } from '../tasks/detect/findings.js';
import { SpellingError } from '../tasks/docformer/spelling.js';
import type { PageWords } from '../tasks/docformer/text-page.js';
import { UprightPage } from '../tasks/upright-page.js';
import type { Plan } from './models.js';
import type { AnalyzedPage, Region } from './result.js';
import { rounded, roundedLength } from './rounding.js';

/** The classes whose pages are filled in, and so have questions and answers. */
const FORM_CLASS = /(^|[^a-z])(form|questionnaire|invoice|specification)s?($|[^a-z])/i;

export async function readPage(
  page: Page,
  plan: Plan,
  signal: AbortSignal,
  wordFile?: WordFile,
): Promise<AnalyzedPage> {
  signal.throwIfAborted();
  const { number, width, height, unit } = page;
  const { classifier, detector, ocr, givesWords } = plan;
  const upright = new UprightPage(page);
  const reading = ocr && wordsOf(upright, ocr, signal, wordFile);
  const classifying = classifier?.predict(upright, reading, signal);
  const detecting = detector?.predict(upright, LIKELY, signal);
  // The document is closed after its last page, so nothing may still be reading it by then.
  await Promise.allSettled([classifying, detecting, reading].filter((part) => part !== undefined));
  signal.throwIfAborted();
  const [given, pageClass, found] = [
    givesWords ? await reading : undefined,
    await classifying,
    await detecting,
  ];
  const regions = found && (await regionsOf(upright, found, given?.words));
  return {
    number,
    width: roundedLength(width),
    height: roundedLength(height),
    unit,
    ...(pageClass && { class: rounded(pageClass) }),
    ...(regions && { regions: regions.map(rounded) }),
    ...(given && { words: given.words.map(({ text, box }) => rounded({ text, box })) }),
    ...(given && seeksEntities(plan, pageClass) && (await extract(upright, given, plan, signal))),
  };
}

async function wordsOf(
  upright: UprightPage,
  ocr: Ocr,
  signal: AbortSignal,
  wordFile?: WordFile,
): Promise<PageWords> {
  const { page } = upright;
  const given = wordFile?.wordsOf(page);
  if (given) return { words: given, isOrdered: true };
  return {
    words: (await page.textLayer()) ?? (await ocr.read(page, await upright.turns(), signal)),
    isOrdered: false,
  };
}

/** In reading order, and given `words`, with their text and their tables' cells. */
export async function regionsOf(
  upright: UprightPage,
  found: readonly Region[],
  words?: readonly Word[],
): Promise<Region[]> {
  const { arrangeRegions } = await import('./regions.js');
  await ownTurn();
  const regions = arrangeRegions(found, words, upright.page, await upright.turns());
  if (!words || !regions.some(({ label }) => label === 'table')) return regions;
  return (await import('./cells.js')).withCells(regions, words, upright);
}

function seeksEntities({ extraction }: Plan, pageClass?: PageClass): boolean {
  return extraction === 'forms' ? FORM_CLASS.test(pageClass?.label ?? '') : extraction === 'all';
}

async function extract(
  upright: UprightPage,
  words: PageWords,
  { extraction, extractor }: Plan,
  signal: AbortSignal,
): Promise<Partial<AnalyzedPage>> {
  const [{ entitiesOn }, predictor] = await Promise.all([import('./entities.js'), extractor.get()]);
  await ownTurn();
  try {
    const { entities, fields } = await entitiesOn(upright, words, predictor, signal);
    return { entities: entities.map(rounded), fields: fields.map(rounded) };
  } catch (error) {
    // Entities that no one asked for must not cost a page its other parts.
    if (error instanceof SpellingError && extraction === 'forms')
      return { warning: `no entities: ${error.message}` };
    throw error;
  }
}
