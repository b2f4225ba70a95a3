import type { MicroBatch } from '../nn/backpropagation.js';
import { chunks, mapAhead } from '../system/pipeline.js';
import type { ListedJob, Step, TrainingJob } from '../tasks/job.js';
import { Random } from '../tensor/random.js';

export function stepsPerEpoch({ samples, recipe }: TrainingJob): number {
  return Math.ceil(samples / recipe.batchSize);
}

/** How many samples come before `step`. Batches are evened out, so that none is tiny. */
function samplesBefore(step: number, job: TrainingJob): number {
  const steps = stepsPerEpoch(job);
  return (
    Math.floor(step / steps) * job.samples + Math.floor(((step % steps) * job.samples) / steps)
  );
}

function* streamedSteps(job: TrainingJob, seed: number, from: number): Generator<Step> {
  for (let step = from; ; step++) {
    const [first, end] = [samplesBefore(step, job), samplesBefore(step + 1, job)];
    yield { first, count: end - first, random: new Random(seed, 'augment', step) };
  }
}

/** The samples of each step from `first` on. */
function* listedSteps(job: ListedJob, seed: number, first: number): Generator<[number, number[]]> {
  const steps = stepsPerEpoch(job);
  const indices = Array.from({ length: job.samples }, (_, index) => index);
  for (let step = first; ;) {
    const order = new Random(seed, 'order', Math.floor(step / steps)).shuffled(indices);
    for (let batch = step % steps; batch < steps; batch++, step++) {
      yield [step, order.slice(samplesBefore(batch, job), samplesBefore(batch + 1, job))];
    }
  }
}

/** Batches without end, loaded a step ahead. Each depends on the seed and its step alone. */
export function batches(
  job: TrainingJob,
  seed: number,
  first: number,
): AsyncGenerator<MicroBatch[]> {
  if ('batches' in job) return job.batches(streamedSteps(job, seed, first));
  return mapAhead(listedSteps(job, seed, first), 2, ([step, indices]) =>
    Promise.all(
      chunks(indices, job.recipe.microBatchSize).map(async (part, index) => ({
        feeds: await job.feeds(part, new Random(seed, 'augment', step, index)),
        samples: part.length,
      })),
    ),
  );
}
