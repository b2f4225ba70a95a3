import type { EntityPage } from '../../datasets/entities/labels.js';
import type { Split } from '../../datasets/split.js';
import { shakeWords } from '../../datasets/word-augmentation.js';
import { totalOf } from '../../nn/losses.js';
import { tune, type TextRecipe } from '../docformer/recipes.js';
import type { TextPage } from '../docformer/text-page.js';
import { PageEncoder } from '../docformer/windows.js';
import { type ListedJob, type Validation } from '../job.js';
import { fingerprintOf, PageStore } from '../labelled-pages.js';
import { validationSession } from '../validation-session.js';
import type { CommonOptions } from '../options.js';
import type { ReadDocument } from './documents.js';
import { extractionOf, type Extraction } from './extraction.js';
import { lessonFeeds, lossesOf } from './lessons.js';
import { probabilitiesOf, type ExtractorModel } from './model.js';
import { readWords } from './readings.js';
import { scoreExtractions } from './scoring.js';

/** One window's worth of a page. Which window is drawn anew each time. */
export interface Lesson {
  document: ReadDocument;
  page: EntityPage;
}

export interface EntityData extends Split<ReadDocument> {
  /** For each set, the labels that it has. */
  known: ReadonlyMap<string, ReadonlySet<string>>;
}

export function lessonsOf(documents: readonly ReadDocument[], encoder: PageEncoder): Lesson[] {
  return documents.flatMap((document) =>
    document.pages
      .filter(({ words }) => words.length > 0)
      .flatMap((page) => encoder.windowsOf(page).map(() => ({ document, page }))),
  );
}

/** Trains `model` in place. */
export function extractJob(
  { network, config }: ExtractorModel,
  data: EntityData,
  recipe: TextRecipe,
  options: CommonOptions,
): ListedJob {
  const { labels, architecture } = config;
  const encoder = new PageEncoder(config);
  const lessons = lessonsOf(data.training, encoder);
  const trainables = tune(network, recipe);
  const terms = network.inTraining(() => lossesOf(network.trace(), config));
  const { statistics } = network.encoder;

  const store = new PageStore((page) => page.render(), options);
  const seen = async ({ document: { path }, page }: Lesson): Promise<TextPage> =>
    architecture.vision ? { ...page, raster: await store.read({ path, page: page.page }) } : page;
  const unknownIn = ({ set, missing }: ReadDocument): string[] =>
    labels.filter(
      (label) => !data.known.get(set)?.has(label) || missing.some(({ field }) => field === label),
    );

  const logits = network.trace();
  const outputs = { ...probabilitiesOf(logits), loss: totalOf(lossesOf(logits, config)) };
  const inference = validationSession<string>(outputs, {
    trainables,
    statistics,
    threads: options.threads,
  });

  async function validate(): Promise<Validation> {
    const losses: number[] = [];
    const results: [ReadDocument, Extraction[]][] = [];
    for (const document of data.validation) {
      const extractions: Extraction[] = [];
      for (const page of document.pages) {
        const readings = await readWords(
          encoder.encode(await seen({ document, page })),
          async (feeds, window) => {
            const found = await inference.run({
              ...feeds,
              ...lessonFeeds(page, window, config, unknownIn(document)),
            });
            losses.push(found.loss.data[0]);
            return found;
          },
        );
        extractions.push(extractionOf(readings, page.words, config));
      }
      results.push([document, extractions]);
    }
    const { samples, f1, precision, recall, pairs } = scoreExtractions(results, config);
    const loss = losses.reduce((sum, own) => sum + own / losses.length, 0);
    return { samples, loss, scores: { f1, precision, recall, ...(pairs && { pairF1: pairs.f1 }) } };
  }

  return {
    model: network,
    config,
    provenance: [],
    recipe,
    trainables,
    loss: totalOf(terms),
    terms,
    statistics,
    samples: lessons.length,
    dataFingerprint: fingerprintOf(data, ({ pages }) => pages),
    async feeds([index], random) {
      const { document, page } = lessons[index];
      const words = recipe.isAugmented ? shakeWords(page.words, page, random) : page.words;
      const encoding = encoder.encode({ ...(await seen(lessons[index])), words });
      const window = random.pick(encoding.windows);
      return {
        ...encoding.feeds(window, { chance: recipe.hiding, random }),
        ...lessonFeeds(page, window, config, unknownIn(document)),
      };
    },
    validate,
    close: () => inference.close(),
  };
}
