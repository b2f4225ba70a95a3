// Finds the layers that int8 would spoil, by comparing each with fp32 on sample inputs.
import { floats } from '../tensor/array.js';
import { gradients } from '../tensor/autodiff.js';
import { topologicalOrder } from '../tensor/graph.js';
import { concat } from '../tensor/ops/layout.js';
import { Random } from '../tensor/random.js';
import { fixed } from '../tensor/shape.js';
import { Session, type Feeds, type SessionOptions } from '../tensor/session.js';
import { input } from '../tensor/sources.js';
import type { Tensor } from '../tensor/tensor.js';
import {
  int8Layer,
  LINEAR_FORMS,
  namesOfWeights,
  quantizableParts,
  type Int8Plan,
} from './int8.js';
import type { Module } from './module.js';

/** The squared error that int8 may add to a model's features, as a share of their square. */
const BUDGET = 0.003;

export interface LayerDamage {
  name: string;
  /** For each of `LINEAR_FORMS`: the squared error that it adds to the output, over its square. */
  damage: number[];
  /** For each of `LINEAR_FORMS`: its time, in int8 multiplications a token. */
  cost: number[];
}

/**
 * An error `e` in a layer's result moves the output by `J · e`. One backward pass from a random
 * direction of the output gives a row of `J` for every layer at once.
 */
export async function measureDamage(
  model: Module,
  output: Tensor,
  samples: readonly Feeds[],
  options: SessionOptions,
): Promise<LayerDamage[]> {
  const names = namesOfWeights(model);
  const layers = topologicalOrder([output]).flatMap((result) => {
    const parts = quantizableParts(result);
    const name = parts && names.get(parts.weight);
    return name ? [{ name, parts, result }] : [];
  });
  const width = fixed(output.shape[1]);
  const results = layers.map(({ result }) => result);
  const slopes = gradients(output.mul(input('direction', [width])).sum(), results);
  const errors = layers.flatMap(({ parts, result }, index) => {
    const layer = int8Layer(parts);
    return (['int8', 'int8-rows'] as const).map((form) => {
      // Blank patches all err alike, so tokens are summed before the square, and channels after.
      const shifts = layer(parts.x, form).sub(result).mul(slopes[index]).sum([1]);
      return shifts.mul(shifts).sum().reshape([1]);
    });
  });
  const shares = concat(errors, 0).div(output.mul(output).sum());
  // Fed and not frozen, the weights are not copied, which keeps a large model within memory.
  const live = [...names.keys()];
  const session = await Session.compile({ shares }, { ...options, live });
  const means = new Float64Array(errors.length);
  const random = new Random('int8');
  for (const feeds of samples) {
    const direction = floats(
      [width],
      Array.from({ length: width }, () => random.pick([-1, 1])),
    );
    const { data } = (await session.run({ ...feeds, direction })).shares;
    data.forEach((share, index) => (means[index] += share / samples.length));
  }
  await session.close();
  return layers.map(({ name, parts }, index) => {
    const [outputs, inputs] = parts.weight.shape.map(fixed);
    const products = inputs * outputs;
    return {
      name,
      damage: [means[2 * index], means[2 * index + 1], 0],
      cost: [products, products + 150 * (inputs + outputs), 3.5 * products],
    };
  });
}

/** Moves layers to finer forms, those that gain most for their time first, until `budget` is met. */
export function choosePlan(layers: readonly LayerDamage[], budget = BUDGET): Int8Plan {
  const forms = layers.map(() => 0);
  const total = (): number => layers.reduce((sum, { damage }, i) => sum + damage[forms[i]], 0);
  while (total() > budget) {
    const moves = layers.flatMap(({ damage, cost }, layer) =>
      [1, 2]
        .filter((form) => form > forms[layer])
        .map((form) => {
          const time = Math.max(cost[form] - cost[forms[layer]], 1);
          return { layer, form, gain: (damage[forms[layer]] - damage[form]) / time };
        }),
    );
    const { layer, form } = moves.reduce((best, move) => (move.gain > best.gain ? move : best));
    forms[layer] = form;
  }
  return Object.fromEntries(
    layers.flatMap(({ name }, i) => (forms[i] > 0 ? [[name, LINEAR_FORMS[forms[i]]]] : [])),
  );
}
