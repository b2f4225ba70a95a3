import type { CorpusOptions } from '../../datasets/corpus/pages.js';
import { shakeWords } from '../../datasets/word-augmentation.js';
import { totalOf } from '../../nn/losses.js';
import { UsageError } from '../../system/errors.js';
import { PAPER_RECIPE, tune, type TextRecipe } from '../docformer/recipes.js';
import { startingEncoder, type TextStart } from '../docformer/start.js';
import type { TextPage } from '../docformer/text-page.js';
import {
  describeStart,
  OBJECTIVES,
  type JobSettings,
  type Objective,
  type RecipeName,
  type TrainingJob,
} from '../job.js';
import type { CommonOptions } from '../options.js';
import { WordCache } from '../word-cache.js';
import { Corpus } from './corpus.js';
import { streamOf, withChoices, type CorpusRecipe } from './stream.js';
import { batchOf, lessonOf, termsOf, traceLesson, type Lesson } from './text-lessons.js';
import { textModelOn, textReader, type TextModel } from './text-model.js';
import { textScorer } from './text-scores.js';

const DEFAULT_STARTS: Record<RecipeName, string> = {
  cpu: 'docformer-tiny',
  paper: 'microsoft/layoutlm-base-uncased',
};
const MISMATCHED_SHARE = 0.2;

type PretrainingRecipe = TextRecipe & CorpusRecipe;

const PAPER: PretrainingRecipe = {
  ...PAPER_RECIPE,
  length: { epochs: 5 },
  batchSize: 9,
  learningRate: 5e-5,
  warmup: 0.1,
};

/** A page is seen too few times to be learnt by heart, so nothing is dropped. */
function cpuRecipe({ trained, encoder }: TextStart): PretrainingRecipe {
  const shared = { ...PAPER, batchSize: 8, dropout: 0, attentionDropout: 0, isAugmented: true };
  if (trained === 'nothing') {
    const length = { pages: 10_000, mostEpochs: 30 };
    return { ...shared, length, learningRate: 2e-3, warmup: 0.05, isOrthogonal: true };
  }
  const learningRate = encoder.architecture.width >= 768 ? 5e-5 : 2e-4;
  const length = { pages: 3000, mostEpochs: 10 };
  return { ...shared, length, learningRate, keepsPretrained: true, newRate: 4, headRate: 10 };
}

function objectivesOf(
  { config }: TextStart,
  from: string,
  { objectives }: JobSettings,
): Objective[] {
  const possible = OBJECTIVES.filter((name) => name === 'mlm' || config.architecture.vision);
  const wrong = objectives?.find((name) => !possible.includes(name));
  if (wrong)
    throw new UsageError(`--objectives: ${wrong} needs the picture, which ${from} does not see`);
  return possible.filter((name) => objectives?.includes(name) ?? true);
}

/** Starts each piece's bias at the log of its frequency, which Adam would take thousands of steps to reach. */
function startAtFrequencies({ network, encoder }: TextModel, pages: readonly TextPage[]): void {
  const { data } = network.head.words.bias.value;
  if (data.some(Boolean)) return;
  for (const piece of pages.flatMap((page) => encoder.piecesOf(page).flat())) data[piece]++;
  data.forEach((count, piece) => (data[piece] = Math.log(count + 0.1)));
}

export async function prepareTextJob(
  data: readonly string[],
  settings: JobSettings,
  options: CommonOptions,
  onProblem: CorpusOptions['onProblem'],
): Promise<TrainingJob> {
  const { from = DEFAULT_STARTS[settings.recipe] } = settings;
  const start = await startingEncoder(from, settings, options.onProgress);
  const model = textModelOn(start, objectivesOf(start, from, settings), settings.seed);
  const { network, config } = model;
  const recipe = withChoices(settings.recipe === 'paper' ? PAPER : cpuRecipe(start), settings);
  const trainables = tune(network, recipe);
  const terms = network.inTraining(() => termsOf(traceLesson(model)));
  const { statistics } = network.encoder;

  const cache = new WordCache(options);
  const reader = textReader(model, cache, { ...options, onProblem });
  const corpus = await Corpus.open(data, reader, settings, recipe.length).catch(
    async (error: unknown) => {
      await cache.close();
      throw error;
    },
  );
  const scorer = textScorer(model, { trainables, statistics, threads: options.threads });
  return {
    model: network,
    config,
    provenance: [describeStart(from, settings)],
    trainables,
    loss: totalOf(terms),
    terms,
    statistics,
    ...streamOf(corpus, recipe, scorer, async (drawn, random) => {
      const lessons: Lesson[] = [];
      for (const { sample: page, other } of drawn) {
        const isSwapped = config.objectives.includes('tdi') && random.chance(MISMATCHED_SHARE);
        const words = recipe.isAugmented ? shakeWords(page.words, page, random) : page.words;
        lessons.push(
          lessonOf({ ...page, words }, isSwapped ? await other() : undefined, model, random),
        );
      }
      return batchOf(lessons);
    }),
    warmUp: () => Promise.resolve(startAtFrequencies(model, corpus.firstPages)),
    async close() {
      await Promise.all([scorer.close(), cache.close()]);
    },
  };
}
