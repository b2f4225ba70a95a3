import { operation, operationWithResults } from '../operation.js';
import { fixed } from '../shape.js';
import type { Tensor } from '../tensor.js';
import { softmax } from './activation.js';
import { concat, transpose } from './layout.js';

/** Equal parts of the last axis, with no gradient. */
function split(x: Tensor, parts: number): Tensor[] {
  const part = { shape: x.shape.with(-1, fixed(x.shape[x.rank - 1]) / parts) };
  const attributes = { axis: -1, num_outputs: parts };
  return operationWithResults('Split', [x], Array<typeof part>(parts).fill(part), { attributes });
}

/**
 * Multi-head self-attention, `softmax(q · kᵀ / √d) · v`.
 * qkv: [batch, tokens, 3 · width], holding q, k and v in that order. Returns [batch, tokens, width].
 */
export function selfAttention(qkv: Tensor, heads: number): Tensor {
  const [batch, tokens] = qkv.shape;
  const width = fixed(qkv.shape[2]) / 3;
  const scale = 1 / Math.sqrt(width / heads);
  // [batch, tokens, width] to [batch, heads, tokens, width / heads], and back.
  const toHeads = (x: Tensor): Tensor =>
    x.reshape([batch, tokens, heads, width / heads]).permute([0, 2, 1, 3]);
  const fromHeads = (x: Tensor): Tensor => x.permute([0, 2, 1, 3]).reshape([batch, tokens, width]);

  const [query, key, value] = split(qkv, 3);
  const [q, k, v] = [query, key, value].map(toHeads);
  const weights = softmax(q.matmul(transpose(k)).mul(scale));
  const mixed = weights.matmul(v);
  const result = fromHeads(mixed);

  // Written out, the gradient sums over a head's width and not over all pairs of tokens.
  const gradient = (outer: Tensor): Tensor => {
    const dMixed = toHeads(outer);
    const expected = dMixed.mul(mixed).sum([-1], true);
    const dScores = weights.mul(dMixed.matmul(transpose(v)).sub(expected));
    const dq = dScores.matmul(k).mul(scale);
    const dk = transpose(dScores).matmul(q).mul(scale);
    return concat([dq, dk, transpose(weights).matmul(dMixed)].map(fromHeads), -1);
  };
  result.backward = [{ input: qkv, gradient }];
  result.fused = (): Tensor =>
    operation('MultiHeadAttention', [query, key, value], {
      domain: 'com.microsoft',
      attributes: { num_heads: heads },
    });
  return result;
}
