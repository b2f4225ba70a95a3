import { operation } from '../operation.js';
import { fixed } from '../shape.js';
import type { Tensor } from '../tensor.js';
import { softmax } from './activation.js';
import { transpose } from './layout.js';

export interface AttentionTerms {
  /** Added to the scores: [batch, heads, tokens, tokens] */
  bias?: Tensor;
  /** Multiplies the weights, as dropout does. It broadcasts, and gets no gradient. */
  mask?: Tensor;
}

const swapTokensAndHeads = (x: Tensor): Tensor => x.permute([0, 2, 1, 3]);

function joinHeads(x: Tensor): Tensor {
  const [batch, tokens, heads, size] = x.shape;
  return x.reshape([batch, tokens, fixed(heads) * fixed(size)]);
}

/**
 * `softmax(q · kᵀ + bias) · v`, with no scaling of its own. Each is [batch, tokens, heads, size],
 * and the values may have another size. Returns [batch, tokens, heads · size of a value].
 */
export function biasedAttention(
  query: Tensor,
  key: Tensor,
  value: Tensor,
  { bias, mask }: AttentionTerms = {},
): Tensor {
  const [q, k, v] = [query, key, value].map(swapTokensAndHeads);
  const masked = (x: Tensor): Tensor => (mask ? x.mul(mask) : x);
  const products = q.matmul(transpose(k));
  const weights = softmax(bias ? products.add(bias) : products);
  const kept = masked(weights);
  const mixed = kept.matmul(v);
  const result = joinHeads(swapTokensAndHeads(mixed));

  // All inputs share one gradient of the scores, which sums over a head's size and not over pairs.
  const known = new Map<Tensor, Tensor[]>();
  const slopes = (outer: Tensor): Tensor[] => {
    const dMixed = swapTokensAndHeads(outer.reshape(value.shape));
    const expected = dMixed.mul(mixed).sum([-1], true);
    const dScores = weights.mul(masked(dMixed.matmul(transpose(v))).sub(expected));
    const byHead = [
      dScores.matmul(k),
      transpose(dScores).matmul(q),
      transpose(kept).matmul(dMixed),
    ];
    return [...byHead.map(swapTokensAndHeads), dScores];
  };
  result.backward = [query, key, value, ...(bias ? [bias] : [])].map((input, index) => ({
    input,
    gradient: (outer): Tensor => {
      const all = known.get(outer) ?? slopes(outer);
      known.set(outer, all);
      return all[index];
    },
  }));
  if (mask) return result;
  result.fused = (): Tensor =>
    operation(
      'MultiHeadAttention',
      [joinHeads(query), joinHeads(key), joinHeads(value), undefined, undefined, bias],
      {
        domain: 'com.microsoft',
        shape: result.shape,
        attributes: { num_heads: fixed(query.shape[2]), scale: { float: 1 } },
      },
    );
  return result;
}
