import type { CorpusOptions } from '../../datasets/corpus/pages.js';
import { parseWith } from '../../system/files.js';
import type { ModelFiles } from '../../weights/locate.js';
import { loadEncoder } from '../docformer/start.js';
import type { Validation } from '../job.js';
import { nothingToScore } from '../labelled-pages.js';
import type { PretrainingTask } from '../model-task.js';
import type { CommonOptions } from '../options.js';
import { withWordCache } from '../word-cache.js';
import type { CorpusReader, Pictured } from './corpus-reader.js';
import { samplesOf } from './corpus.js';
import { maskedScorer } from './masked-lessons.js';
import { loadMaskedDit } from './masked-model.js';
import { pictureReader } from './pictures.js';
import type { Scorer, ScorerOptions } from './stream.js';
import { objectivesSchema, textModelOn, textReader } from './text-model.js';
import { textScorer } from './text-scores.js';
import { loadTokenizer } from './tokenizer-model.js';
import { tokenizerScorer } from './tokenizer-scores.js';

/** A tokenizer has the first two scores, a DiT the next two, and a DocFormer the rest. */
export interface PretrainingEvaluation {
  samples: number;
  /** The mean of the task's own loss. */
  pretrainingLoss: number;
  /** The share of shrinking's squared error that the codes avoid. */
  detail?: number;
  codeUse?: number;
  /** The geometric mean of the probabilities that the hidden patches' true codes get. */
  likelihood?: number;
  codeAccuracy?: number;
  wordAccuracy?: number;
  matchAccuracy?: number;
  /** One line for each page that was left out, with its name and the cause. */
  problems: string[];
}

type Options = CommonOptions & CorpusOptions & ScorerOptions;

async function scoreAll<Sample extends Pictured>(
  data: readonly string[],
  reader: CorpusReader<Sample>,
  scorer: Scorer<Sample>,
): Promise<Validation> {
  async function* samples(): AsyncGenerator<Sample> {
    for await (const [, sample] of samplesOf(data, reader, 0)) yield sample;
  }
  return scorer.score(samples()).finally(() => scorer.close());
}

const SCORINGS: Record<
  PretrainingTask,
  (files: ModelFiles, data: readonly string[], options: Options) => Promise<Validation>
> = {
  async tokenizer(files, data, options) {
    const network = await loadTokenizer(files);
    const reader = pictureReader(network.architecture.channels, 'cpu', options);
    return scoreAll(data, reader, tokenizerScorer(network, options));
  },
  async 'pretrain-dit'(files, data, options) {
    const model = await loadMaskedDit(files);
    return scoreAll(data, pictureReader(3, 'cpu', options), maskedScorer(model, options));
  },
  async 'pretrain-docformer'(files, data, options) {
    const { objectives } = parseWith(objectivesSchema, files.config, `${files.name}: config.json`);
    const model = textModelOn(await loadEncoder(files), objectives, 0);
    return withWordCache(options, (cache) =>
      scoreAll(data, textReader(model, cache, options), textScorer(model, options)),
    );
  },
};

/** Scores a model at its own task, on every page of a corpus. */
export async function evaluatePretrained(
  files: ModelFiles,
  data: readonly string[],
  options: CommonOptions,
): Promise<PretrainingEvaluation> {
  const problems: string[] = [];
  const onProblem = (problem: string): void => void problems.push(problem);
  const scoring = SCORINGS[files.task as PretrainingTask];
  const { samples, loss, scores } = await scoring(files, data, {
    ...options,
    onProblem,
    trainables: [],
  });
  if (samples === 0) throw nothingToScore(data, problems);
  return { samples, pretrainingLoss: loss, ...scores, problems };
}
