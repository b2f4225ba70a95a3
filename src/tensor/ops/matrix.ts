import { operation } from '../operation.js';
import { broadcastShapes, checkSizes, product } from '../shape.js';
import type { Tensor } from '../tensor.js';
import { transpose } from './layout.js';
import { sumTo } from './reduction.js';

/** [..., m, k] by [..., k, n]. The leading axes broadcast. */
export function matmul(a: Tensor, b: Tensor): Tensor {
  const [rows, inner] = a.shape.slice(-2);
  const [depth, columns] = b.shape.slice(-2);
  checkSizes(inner, depth, a.shape, b.shape);
  return operation('MatMul', [a, b], {
    shape: [...broadcastShapes(a.shape.slice(0, -2), b.shape.slice(0, -2)), rows, columns],
    gradients: [
      (outer) => sumTo(outer.matmul(transpose(b)), a.shape),
      (outer) => sumTo(transpose(a).matmul(outer), b.shape),
    ],
  });
}

/** `x · weightᵀ + bias`. x: [..., in], weight: [out, in], bias: [out] */
export function linear(x: Tensor, weight: Tensor, bias?: Tensor): Tensor {
  const [outputs, inputs] = weight.shape;
  const leading = x.shape.slice(0, -1);
  checkSizes(x.shape[x.rank - 1], inputs, x.shape, weight.shape);
  const rows = x.reshape([product(leading), inputs]);
  const result = operation('Gemm', [rows, weight, bias], {
    shape: [rows.shape[0], outputs],
    attributes: { transB: 1 },
    gradients: [
      (outer) => operation('Gemm', [outer, weight], { shape: rows.shape }),
      (outer) =>
        operation('Gemm', [outer, rows], { shape: weight.shape, attributes: { transA: 1 } }),
      (outer) => outer.sum([0]),
    ],
  }).reshape([...leading, outputs]);
  result.linear = { x, weight, bias };
  return result;
}
