import type { DType } from './array.js';
import type { Dim } from './shape.js';
import { Tensor, type BackwardEdge, type Operator } from './tensor.js';

interface Result {
  /** The first input's, by default. */
  shape?: readonly (Dim | undefined)[];
  /** The first input's, by default. */
  dtype?: DType;
}

type Form = Pick<Operator, 'attributes' | 'domain'>;
type Inputs = readonly [Tensor, ...(Tensor | undefined)[]];

interface Rule extends Result, Form {
  /** One for each input that has a gradient, from the gradient of the result and the result. */
  gradients?: readonly ((outer: Tensor, result: Tensor) => Tensor)[];
}

/** Applies the ONNX operator `type`. Its shape rule and its gradients are stated with it. */
export function operation(type: string, inputs: Inputs, rule: Rule = {}): Tensor {
  const [result] = operationWithResults(type, inputs, [rule], rule);
  result.backward = (rule.gradients ?? []).flatMap((gradient, index): BackwardEdge[] => {
    const input = inputs[index];
    return input ? [{ input, gradient: (outer) => gradient(outer, result) }] : [];
  });
  return result;
}

/** Applies an operator that has several results. The caller sets their `backward`. */
export function operationWithResults(
  type: string,
  inputs: Inputs,
  results: readonly Result[],
  { attributes, domain }: Form = {},
): Tensor[] {
  const operator: Operator = { kind: 'operator', type, domain, inputs, attributes, outputs: [] };
  const [first] = inputs;
  operator.outputs = results.map(
    ({ dtype, shape }) => new Tensor(operator, dtype ?? first.dtype, shape ?? first.shape),
  );
  return operator.outputs;
}
