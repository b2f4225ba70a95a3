import { AdamW } from '../../nn/adamw.js';
import { Backpropagation } from '../../nn/backpropagation.js';
import { Linear } from '../../nn/layers.js';
import { filled } from '../../nn/parameter.js';
import { crossEntropy, oneHot } from '../../nn/losses.js';
import { learningRateAt } from '../../nn/schedule.js';
import { floats } from '../../tensor/array.js';
import { evaluate, type SessionOptions } from '../../tensor/session.js';
import { constant, input } from '../../tensor/sources.js';

const STEPS = 150;
const SCHEDULE = { learningRate: 0.01, finalLearningRate: 0, warmup: 0.05 };
/** Weighs the squared weights against the summed loss, for features of unit variance. */
const RIDGE = 10;

/** Sets `head` to the softmax regression of `classes` on `features`, a vector for each sample. */
export async function fitHead(
  head: Linear,
  features: readonly Float32Array[],
  classes: readonly number[],
  options: SessionOptions,
): Promise<void> {
  const [outputs, width] = head.weight.dims;
  const all = floats([features.length, width]);
  features.forEach((row, index) => all.data.set(row, index * width));
  // Pages have most of their features in common, and what is common says nothing of a class.
  const mean = constant(all).mean([0], true);
  const centred = constant(all).sub(mean);
  const moments = await evaluate({ centred, variance: centred.mul(centred).mean() }, {}, options);
  const deviation = Math.sqrt(moments.variance.data[0] + 1e-12);

  const probe = new Linear(width, outputs, filled(0)).initialize(0);
  const logits = probe.forward(input('centred', all.shape).div(deviation));
  const penalty = probe.weight
    .mul(probe.weight)
    .sum()
    .mul(RIDGE / features.length);
  const loss = crossEntropy(logits, constant(oneHot(classes, outputs))).add(penalty);
  const parameters = probe.parameters();
  const optimizer = new AdamW(
    [...parameters].map(([name, parameter]) => ({ name, parameter, rateScale: 1, weightDecay: 0 })),
  );
  const backpropagation = await Backpropagation.compile(loss, [...parameters.values()], options);
  for (let step = 1; step <= STEPS; step++) {
    const { gradients } = await backpropagation.run([{ feeds: moments, samples: 1 }]);
    optimizer.update(gradients, step, learningRateAt(step / STEPS, SCHEDULE));
  }
  await backpropagation.close();

  const weight = probe.weight.div(deviation);
  const fitted = await evaluate(
    { weight, bias: probe.bias.sub(weight.mul(mean).sum([1])) },
    {},
    options,
  );
  head.weight.value.data.set(fitted.weight.data);
  head.bias.value.data.set(fitted.bias.data);
}
