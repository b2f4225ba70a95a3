import { clippingScale, globalNorm } from '../src/nn/adamw.js';
import { Backpropagation, type MicroBatch } from '../src/nn/backpropagation.js';
import { Optimizer } from '../src/nn/optimizer.js';
import type { TrainingJob } from '../src/tasks/job.js';
import { Random } from '../src/tensor/random.js';
import { secondsOf } from './harness.js';

/** The seconds of each of `steps` steps of AdamW on one batch, after one that warms up. */
export async function timeSteps(
  { loss, trainables, statistics }: Pick<TrainingJob, 'loss' | 'trainables' | 'statistics'>,
  batch: MicroBatch[],
  steps: number,
): Promise<number[]> {
  const parameters = trainables.map(({ parameter }) => parameter);
  const backpropagation = await Backpropagation.compile(loss, parameters, { statistics });
  const optimizer = new Optimizer(trainables.map((own) => ({ ...own, isOrthogonal: false })));
  const seconds = [];
  for (let step = 1; step <= steps + 1; step++) {
    const takeStep = async (): Promise<void> => {
      const { gradients } = await backpropagation.run(batch, new Random(step));
      await optimizer.update(gradients, step, 1e-5, clippingScale(globalNorm(gradients), 1));
    };
    seconds.push(await secondsOf(takeStep));
  }
  await backpropagation.close();
  return seconds.slice(1);
}
