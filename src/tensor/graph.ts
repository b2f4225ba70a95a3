import type { Tensor } from './tensor.js';

export function operandsOf({ source }: Tensor): Tensor[] {
  return source.kind === 'operator' ? source.inputs.filter((input) => input !== undefined) : [];
}

/** `roots` and all that they are made of, each after its parts. Deep graphs need no deep stack. */
export function topologicalOrder(
  roots: readonly Tensor[],
  partsOf: (tensor: Tensor) => readonly Tensor[] = operandsOf,
): Tensor[] {
  const order: Tensor[] = [];
  const seen = new Set<Tensor>();
  const stack = roots.toReversed().map((tensor) => ({ tensor, opened: false }));
  for (let top = stack.pop(); top; top = stack.pop()) {
    if (top.opened) {
      order.push(top.tensor);
    } else if (!seen.has(top.tensor)) {
      seen.add(top.tensor);
      stack.push({ tensor: top.tensor, opened: true });
      for (const tensor of partsOf(top.tensor).toReversed()) stack.push({ tensor, opened: false });
    }
  }
  return order;
}

/** `origins`, and the tensors of `order` that depend on one of them. */
export function dependentsOf(
  origins: readonly Tensor[],
  order: readonly Tensor[],
  partsOf: (tensor: Tensor) => readonly Tensor[] = operandsOf,
): Set<Tensor> {
  const dependents = new Set(origins);
  for (const tensor of order) {
    if (partsOf(tensor).some((part) => dependents.has(part))) dependents.add(tensor);
  }
  return dependents;
}
