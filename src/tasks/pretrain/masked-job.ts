import type { CorpusOptions } from '../../datasets/corpus/pages.js';
import { MaskedDit } from '../../models/dit/masked.js';
import type { Dvae } from '../../models/dvae/dvae.js';
import type { Trainable } from '../../nn/adamw.js';
import { chunks } from '../../system/pipeline.js';
import { shareWeights } from '../../weights/assign.js';
import { locateModel } from '../../weights/locate.js';
import { FORMAT_VERSION } from '../../weights/model-folder.js';
import { loadClassifier, presetClassifier } from '../classify/model.js';
import { describeStart, type JobSettings, type RecipeName, type TrainingJob } from '../job.js';
import type { CommonOptions } from '../options.js';
import { Corpus } from './corpus.js';
import { maskedFeeds, maskedLoss, maskedScorer } from './masked-lessons.js';
import { loadMaskedDit, type MaskedModel } from './masked-model.js';
import { drawCrop, pictureReader } from './pictures.js';
import { streamOf, withChoices, type CorpusRecipe } from './stream.js';
import { TOKENIZER_RECIPES, tokenizerJob } from './tokenizer-job.js';
import { DEFAULT_TOKENIZERS, loadTokenizer, presetTokenizer } from './tokenizer-model.js';

const DEFAULT_STARTS: Record<RecipeName, string> = { cpu: 'dit-micro', paper: 'dit-base' };
/** Of a run by the clock, this share goes to a tokenizer that must be trained first. */
const TOKENIZER_TIME = 0.15;
const WEIGHT_DECAY = 0.05;

interface MaskedRecipe extends CorpusRecipe {
  dropPath: number;
  /** Whether Muon trains the hidden layers. */
  isOrthogonal: boolean;
  /** The backbone's learning rate, over that of the head. */
  backboneRate: number;
}

const PAPER: MaskedRecipe = {
  length: { pages: 500_000 * 2048, mostEpochs: Infinity },
  batchSize: 2048,
  microBatchSize: 4,
  learningRate: 1e-3,
  finalLearningRate: 1e-5,
  warmup: 10_000 / 500_000,
  clipNorm: 3,
  dropPath: 0.1,
  isOrthogonal: false,
  backboneRate: 1,
};

const FROM_NOTHING: MaskedRecipe = {
  ...PAPER,
  length: { pages: 50_000, mostEpochs: 100 },
  batchSize: 16,
  learningRate: 3e-3,
  warmup: 0.03,
  dropPath: 0,
  isOrthogonal: true,
};

/** What trained weights know must outlast a head that starts at random. */
const FROM_TRAINED: MaskedRecipe = {
  ...FROM_NOTHING,
  length: { pages: 5000, mostEpochs: 10 },
  warmup: 0.15,
  isOrthogonal: false,
  backboneRate: 0.03,
};

interface Start extends MaskedModel {
  isRandom: boolean;
  needsTokenizer: boolean;
}

async function startingTokenizer(
  { tokenizer: named, recipe, seed }: JobSettings,
  { onProgress }: CommonOptions,
): Promise<Dvae> {
  if (named !== undefined) return loadTokenizer(await locateModel(named, onProgress));
  return presetTokenizer(DEFAULT_TOKENIZERS[recipe], seed) as Dvae;
}

async function startingModel(
  from: string,
  settings: JobSettings,
  options: CommonOptions,
): Promise<Start> {
  const { seed } = settings;
  const hasTokenizer = settings.tokenizer !== undefined;
  let source = presetClassifier(from, seed);
  const isRandom = source !== undefined;
  if (!source) {
    const files = await locateModel(from, options.onProgress);
    if (files.task === 'pretrain-dit' && !hasTokenizer)
      return { ...(await loadMaskedDit(files)), isRandom, needsTokenizer: false };
    source = await loadClassifier(files);
  }

  const tokenizer = await startingTokenizer(settings, options);
  const { architecture, preprocessing } = source.config;
  const network = new MaskedDit(architecture, tokenizer);
  shareWeights(network.backbone, source.network.backbone);
  const filter = settings.recipe === 'paper' ? 'bicubic' : 'bilinear';
  return {
    network: network.initialize(seed),
    config: {
      formatVersion: FORMAT_VERSION,
      task: 'pretrain-dit',
      architecture,
      preprocessing: { ...preprocessing, beforeCrop: undefined, filter },
      tokenizer: tokenizer.architecture,
      fromRandom: source.isRaw ?? false,
    },
    isRandom,
    needsTokenizer: !hasTokenizer,
  };
}

function trainablesOf(network: MaskedDit, recipe: MaskedRecipe): Trainable[] {
  const { positions, classToken } = network.backbone;
  return [...network.parameters()].flatMap(([name, parameter]) => {
    if (name.startsWith('tokenizer.')) return [];
    const isMatrix = parameter.rank > 1 && parameter !== positions && parameter !== classToken;
    return {
      name,
      parameter,
      rateScale: name.startsWith('backbone.') ? recipe.backboneRate : 1,
      weightDecay: isMatrix ? WEIGHT_DECAY : 0,
      isOrthogonal: recipe.isOrthogonal && isMatrix && name.startsWith('backbone.'),
    };
  });
}

export async function prepareMaskedJob(
  data: readonly string[],
  settings: JobSettings,
  options: CommonOptions,
  onProblem: CorpusOptions['onProblem'],
): Promise<TrainingJob> {
  const { recipe: name, from = DEFAULT_STARTS[name] } = settings;
  const model = await startingModel(from, settings, options);
  const { network, config } = model;
  const cpu = model.isRandom ? FROM_NOTHING : FROM_TRAINED;
  const recipe = withChoices(name === 'paper' ? PAPER : cpu, settings);
  const channels = Math.max(config.architecture.channels, config.tokenizer.channels);
  const reader = pictureReader(channels, name, { ...options, onProblem });
  const corpus = await Corpus.open(data, reader, settings, recipe.length);

  network.backbone.setDropPath(recipe.dropPath);
  const trainables = trainablesOf(network, recipe);
  const scorer = maskedScorer(model, { trainables, threads: options.threads });
  const prepare = async (): Promise<TrainingJob> => {
    const own = withChoices(TOKENIZER_RECIPES[name], { minutes: settings.minutes });
    const pages = await Corpus.open(data, reader, settings, own.length);
    const start = { network: network.tokenizer, isRandom: true };
    return tokenizerJob(start, pages, own, { ...options, ...settings });
  };
  return {
    model: network,
    config,
    provenance: [describeStart(from, settings)],
    trainables,
    loss: network.inTraining(() => maskedLoss(model).loss),
    ...(model.needsTokenizer && {
      prelude: { name: 'tokenizer', timeShare: TOKENIZER_TIME, prepare },
    }),
    ...streamOf(corpus, recipe, scorer, (drawn, random) =>
      chunks(drawn, recipe.microBatchSize).map((part) =>
        maskedFeeds(
          part.map(({ sample: { raster } }) => [raster, drawCrop(raster, name, random)]),
          model,
          random,
        ),
      ),
    ),
  };
}
