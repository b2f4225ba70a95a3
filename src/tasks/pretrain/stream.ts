// What the three pre-training jobs share: a corpus, as batches and as a validation part.
import type { MicroBatch } from '../../nn/backpropagation.js';
import type { Trainable } from '../../nn/adamw.js';
import { mapAhead } from '../../system/pipeline.js';
import type { Random } from '../../tensor/random.js';
import type { JobSettings, Recipe, Step, StreamedJob, TrainingJob, Validation } from '../job.js';
import type { Pictured } from './corpus-reader.js';
import type { Corpus, Draw, Length } from './corpus.js';

const DRAWS_AT_ONCE = 8;

export interface CorpusRecipe extends Omit<Recipe, 'epochs'> {
  length: Length;
}

/** The tensors that change between scorings, if any do. */
export type ScorerOptions = Pick<TrainingJob, 'statistics'> & {
  trainables: Trainable[];
  threads?: number;
};

/** Scores a model's present weights on unlabelled pages. */
export interface Scorer<Sample> {
  score(samples: Iterable<Sample> | AsyncIterable<Sample>): Promise<Validation>;
  close(): Promise<void>;
}

/** A usable page, and a way to get another page of the corpus. */
export interface Drawn<Sample> {
  sample: Sample;
  other: () => Promise<Sample | undefined>;
}

type Teacher<Sample> = (
  drawn: Drawn<Sample>[],
  random: Random,
) => MicroBatch[] | Promise<MicroBatch[]>;

/** `recipe`, with what the user chose in place of its own numbers. */
export function withChoices<T extends CorpusRecipe>(recipe: T, settings: Partial<JobSettings>): T {
  const {
    epochs,
    minutes,
    batchSize = recipe.batchSize,
    learningRate = recipe.learningRate,
  } = settings;
  // A run by the clock needs no count of the corpus.
  const byClock = minutes ? { pages: 0, mostEpochs: 1 } : recipe.length;
  return { ...recipe, batchSize, learningRate, length: epochs ? { epochs } : byClock };
}

async function* batchesOf<Sample extends Pictured>(
  corpus: Corpus<Sample>,
  steps: Iterable<Step>,
  teach: Teacher<Sample>,
): AsyncGenerator<MicroBatch[]> {
  const { reader } = corpus;
  let draws: AsyncGenerator<Draw> | undefined;
  async function* drawn(): AsyncGenerator<[Draw[], Random]> {
    for (const { first, count, random } of steps) {
      draws ??= corpus.draws(first);
      const taken: Draw[] = [];
      while (taken.length < count) taken.push((await draws.next()).value as Draw);
      yield [taken, random];
    }
  }
  try {
    yield* mapAhead(drawn(), 2, async ([taken, random]) => {
      const usable: Drawn<Sample>[] = [];
      const read = mapAhead(taken, DRAWS_AT_ONCE, async ({ page, other }) => ({
        sample: await reader.read(page),
        other: async () => other && reader.read(other),
      }));
      for await (const { sample, other } of read) if (sample) usable.push({ sample, other });
      return teach(usable, random);
    });
  } finally {
    await draws?.return(undefined);
  }
}

/** The parts of a job that come from its corpus. */
export function streamOf<Sample extends Pictured>(
  corpus: Corpus<Sample>,
  recipe: CorpusRecipe,
  scorer: Scorer<Sample>,
  teach: Teacher<Sample>,
): Pick<StreamedJob, 'recipe' | 'samples' | 'dataFingerprint' | 'batches' | 'validate' | 'close'> {
  const { samples, epochs } = corpus.schedule(recipe.length);
  return {
    recipe: { ...recipe, epochs },
    samples,
    dataFingerprint: corpus.fingerprint,
    batches: (steps) => batchesOf(corpus, steps, teach),
    validate: () => scorer.score(corpus.validation),
    close: () => scorer.close(),
  };
}
