import type { CorpusOptions } from '../../datasets/corpus/pages.js';
import type { Raster } from '../../documents/page.js';
import { resample } from '../../documents/resample.js';
import { CELL } from '../../models/dvae/architecture.js';
import { cellsOf } from '../../models/dvae/coders.js';
import type { Dvae } from '../../models/dvae/dvae.js';
import { channelsLast } from '../../models/rcnn/upsampling.js';
import { totalOf } from '../../nn/losses.js';
import { RunningValue } from '../../nn/parameter.js';
import { chunks } from '../../system/pipeline.js';
import { exp } from '../../tensor/ops/activation.js';
import { Random } from '../../tensor/random.js';
import { evaluate } from '../../tensor/session.js';
import { constant, input, noise } from '../../tensor/sources.js';
import { locateModel } from '../../weights/locate.js';
import { FORMAT_VERSION } from '../../weights/model-folder.js';
import { describeStart, type JobSettings, type RecipeName, type TrainingJob } from '../job.js';
import type { CommonOptions } from '../options.js';
import { Corpus } from './corpus.js';
import { drawCrop, pictureReader, type Picture } from './pictures.js';
import { streamOf, withChoices, type CorpusRecipe } from './stream.js';
import {
  DEFAULT_TOKENIZERS,
  loadTokenizer,
  presetTokenizer,
  tokenizerPixels,
} from './tokenizer-model.js';
import { tokenizerScorer } from './tokenizer-scores.js';

export interface TokenizerRecipe extends CorpusRecipe {
  /** Of the square that a crop is resized to. */
  side: number;
  /** Gumbel-softmax's temperature falls geometrically from 1 to this. */
  finalTemperature: number;
  perplexityWeight: number;
}

export const TOKENIZER_RECIPES: Record<RecipeName, TokenizerRecipe> = {
  cpu: {
    length: { pages: 4000, mostEpochs: 30 },
    batchSize: 8,
    microBatchSize: 2,
    learningRate: 4e-3,
    finalLearningRate: 0,
    warmup: 0.03,
    clipNorm: 1,
    side: 112,
    finalTemperature: 0.25,
    // More would spend codes on telling blank cells apart.
    perplexityWeight: 0.002,
  },
  paper: {
    length: { epochs: 3 },
    batchSize: 8,
    microBatchSize: 1,
    learningRate: 5e-4,
    finalLearningRate: 0,
    warmup: 0.01,
    clipNorm: 1,
    side: 224,
    finalTemperature: 1e-10,
    perplexityWeight: 0.1,
  },
};

/** Makes each code a cell of `views`, drawn by its contrast: blank ones would all be one code. */
async function seedCodebook(network: Dvae, views: Raster[], random: Random): Promise<void> {
  const { codes, codeWidth } = network.architecture;
  const pixels = constant(tokenizerPixels(views, network));
  const { data } = (await evaluate({ cells: channelsLast(cellsOf(pixels)) })).cells;
  const cells = Array.from({ length: data.length / codeWidth }, (_, at) => {
    const cell = data.subarray(at * codeWidth, (at + 1) * codeWidth);
    const contrast = Math.max(...cell) - Math.min(...cell) + 0.01;
    return { cell, key: Math.log(random.uniform()) / contrast };
  }).sort((a, b) => b.key - a.key);
  for (let code = 0; code < codes; code++) {
    const { cell } = cells[code % cells.length];
    const shaken = cell.map((value) => random.normal(value, 0.01));
    network.codebook.value.data.set(shaken, code * codeWidth);
  }
}

/** Trains `network` in place. */
export function tokenizerJob(
  { network, isRandom }: { network: Dvae; isRandom: boolean },
  corpus: Corpus<Picture>,
  recipe: TokenizerRecipe,
  { recipe: name, seed, threads }: JobSettings & CommonOptions,
): TrainingJob {
  const { architecture } = network;
  const size = { width: recipe.side, height: recipe.side };
  const viewOf = ({ raster }: Picture, random: Random): Raster =>
    resample(raster, size, 'lanczos', drawCrop(raster, name, random));

  const pixels = input('pixels', ['batch', architecture.channels, size.height, size.width]);
  const draws = noise([pixels.shape[0], size.height / CELL, size.width / CELL, architecture.codes]);
  const temperature = exp(input('progress', []).mul(Math.log(recipe.finalTemperature)));
  const { terms, statistics } = network.losses(pixels, draws, temperature, recipe.perplexityWeight);
  const trainables = [...network.parameters()].flatMap(([name, parameter]) =>
    parameter instanceof RunningValue ? [] : { name, parameter, rateScale: 1, weightDecay: 0 },
  );
  const scorer = tokenizerScorer(network, { trainables, statistics, threads });
  const config = { formatVersion: FORMAT_VERSION, task: 'tokenizer', architecture } as const;

  return {
    model: network,
    config,
    provenance: [],
    trainables,
    loss: totalOf(terms),
    terms,
    statistics,
    ...streamOf(corpus, recipe, scorer, (drawn, random) =>
      chunks(drawn, recipe.microBatchSize).map((part) => {
        const views = part.map(({ sample }) => viewOf(sample, random));
        return { feeds: { pixels: tokenizerPixels(views, network) }, samples: part.length };
      }),
    ),
    async warmUp() {
      if (!isRandom || architecture.layout !== 'patches') return;
      const random = new Random(seed, 'codebook');
      const views = corpus.firstPages.map((picture) => viewOf(picture, random));
      await seedCodebook(network, views, random);
    },
  };
}

export async function prepareTokenizerJob(
  data: readonly string[],
  settings: JobSettings,
  options: CommonOptions,
  onProblem: CorpusOptions['onProblem'],
): Promise<TrainingJob> {
  const { from = DEFAULT_TOKENIZERS[settings.recipe] } = settings;
  const preset = presetTokenizer(from, settings.seed);
  const network = preset ?? (await loadTokenizer(await locateModel(from, options.onProgress)));
  const recipe = withChoices(TOKENIZER_RECIPES[settings.recipe], settings);
  const reader = pictureReader(network.architecture.channels, settings.recipe, {
    ...options,
    onProblem,
  });
  const corpus = await Corpus.open(data, reader, settings, recipe.length);
  const job = tokenizerJob({ network, isRandom: !!preset }, corpus, recipe, {
    ...options,
    ...settings,
  });
  job.provenance.push(describeStart(from, settings));
  return job;
}
