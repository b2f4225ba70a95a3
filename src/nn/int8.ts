import { z } from 'zod';
import type { NdArray } from '../tensor/array.js';
import { operation } from '../tensor/operation.js';
import { abs } from '../tensor/ops/activation.js';
import { max } from '../tensor/ops/reduction.js';
import { transpose } from '../tensor/ops/layout.js';
import { constant } from '../tensor/sources.js';
import type { LinearParts, Tensor } from '../tensor/tensor.js';
import { quantizeRows } from './int8-weights.js';
import type { Module } from './module.js';

/**
 * How a linear layer is computed, cheapest first. `int8` rounds all of its input on one scale.
 * `int8-rows` gives each token its own, so that an outlier does not flatten the other tokens.
 */
export const LINEAR_FORMS = ['int8', 'int8-rows', 'fp32'] as const;
export type LinearForm = (typeof LINEAR_FORMS)[number];

/** The layers for which plain int8 is too coarse, by the names of their weights. */
export const int8PlanSchema = z.record(z.string(), z.enum(LINEAR_FORMS));
export type Int8Plan = z.infer<typeof int8PlanSchema>;

export type Precision = 'int8' | 'fp32';

/** A layer that maps tokens by a stored matrix. Heads, which map one vector, are not worth it. */
export function quantizableParts({ linear }: Tensor): LinearParts | undefined {
  return linear?.weight.source.kind === 'stored' && linear.x.rank > 2 ? linear : undefined;
}

/** `x · weightᵀ + bias` in integers, for any `x`. The weight is rounded once. */
export function int8Layer({ weight, bias }: LinearParts): (x: Tensor, form: LinearForm) => Tensor {
  const stored = (weight.source as { read: () => NdArray<'float32'> }).read();
  const { values, scales } = quantizeRows(stored);
  const operands = [transpose(constant(values)), constant(scales)];
  const multiply = (x: Tensor, added?: Tensor): Tensor =>
    operation('DynamicQuantizeMatMul', [x, ...operands, undefined, added], {
      domain: 'com.microsoft',
      shape: x.shape.with(-1, values.shape[0]),
    });
  return (x, form) => {
    if (form === 'int8') return multiply(x, bias);
    const peaks = max(abs(x), [-1], true).add(1e-20);
    const products = multiply(x.div(peaks)).mul(peaks);
    return bias ? products.add(bias) : products;
  };
}

export function namesOfWeights(model: Module): Map<Tensor, string> {
  return new Map([...model.parameters()].map(([name, parameter]) => [parameter, name]));
}

/** What to put in place of a tensor so that the linear layers of `model` run in int8. */
export function int8Forms(model: Module, plan: Int8Plan): (tensor: Tensor) => Tensor | undefined {
  const names = namesOfWeights(model);
  return (tensor) => {
    const parts = quantizableParts(tensor);
    const name = parts && names.get(parts.weight);
    const form = name ? (plan[name] ?? 'int8') : 'fp32';
    return parts && form !== 'fp32' ? int8Layer(parts)(parts.x, form) : tensor.fused?.();
  };
}
