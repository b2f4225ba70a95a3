import { dependentsOf, topologicalOrder } from './graph.js';
import { describeShape } from './shape.js';
import { asTensor } from './sources.js';
import type { Tensor } from './tensor.js';

const differentiableInputs = (tensor: Tensor): Tensor[] =>
  tensor.backward.map((edge) => edge.input);

/**
 * The gradient of the scalar `loss` for each of `targets`, as more nodes of the same graph.
 * Only paths that lead to a target get a backward pass.
 */
export function gradients(loss: Tensor, targets: readonly Tensor[]): Tensor[] {
  if (loss.rank > 0) throw new RangeError(`A loss is a scalar, not ${describeShape(loss.shape)}`);
  const order = topologicalOrder([loss], differentiableInputs);
  const needed = dependentsOf(targets, order, differentiableInputs);
  const found = new Map([[loss, asTensor(1, loss)]]);
  for (const tensor of order.toReversed()) {
    const outer = found.get(tensor);
    if (!outer) continue;
    for (const { input, gradient } of tensor.backward) {
      if (!needed.has(input)) continue;
      const part = gradient(outer);
      found.set(input, found.get(input)?.add(part) ?? part);
    }
  }
  return targets.map((target) => found.get(target) ?? asTensor(0, target).expand(target.shape));
}
