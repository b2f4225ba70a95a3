import type { MicroBatch } from '../nn/backpropagation.js';
import { chunks, mapAhead } from '../system/pipeline.js';
import type { TrainingJob } from '../tasks/job.js';
import { Random } from '../tensor/random.js';

export function stepsPerEpoch({ samples, recipe }: TrainingJob): number {
  return Math.ceil(samples / recipe.batchSize);
}

/** The samples of each step from `first` on. Batches are evened out, so that none is tiny. */
function* draw(job: TrainingJob, seed: number, first: number): Generator<[number, number[]]> {
  const steps = stepsPerEpoch(job);
  const indices = Array.from({ length: job.samples }, (_, index) => index);
  const edge = (batch: number): number => Math.floor((batch * job.samples) / steps);
  for (let step = first; ;) {
    const order = new Random(seed, 'order', Math.floor(step / steps)).shuffled(indices);
    for (let batch = step % steps; batch < steps; batch++, step++) {
      yield [step, order.slice(edge(batch), edge(batch + 1))];
    }
  }
}

/** Batches without end, loaded a step ahead. Each depends on the seed and its step alone. */
export function batches(
  job: TrainingJob,
  seed: number,
  first: number,
): AsyncGenerator<MicroBatch[]> {
  return mapAhead(draw(job, seed, first), 2, ([step, indices]) =>
    Promise.all(
      chunks(indices, job.recipe.microBatchSize).map(async (part, index) => ({
        feeds: await job.feeds(part, new Random(seed, 'augment', step, index)),
        samples: part.length,
      })),
    ),
  );
}
