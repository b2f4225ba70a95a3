import { operation, operationWithResults } from '../operation.js';
import { plus, product, quotient } from '../shape.js';
import type { Tensor } from '../tensor.js';
import { scatterAdd } from './indexing.js';

const attributes = { kernel_shape: [3, 3], strides: [2, 2], pads: [1, 1, 1, 1] };

/** The largest of the 3 by 3 block around every second pixel. x: [batch, channels, height, width] */
export function overlappingMaxPool(x: Tensor): Tensor {
  const shape = x.shape.map((size, axis) => (axis < 2 ? size : quotient(plus(size, 1), 2)));
  // Asking for the places makes pooling slower, so only the backward pass does.
  const gradient = (outer: Tensor): Tensor => {
    const results = [{ shape }, { shape, dtype: 'int64' as const }];
    const [, places] = operationWithResults('MaxPool', [x], results, { attributes });
    const flat = [product(shape)];
    const sums = scatterAdd(outer.reshape(flat), places.reshape(flat), [product(x.shape)], 0);
    return sums.reshape(x.shape);
  };
  return operation('MaxPool', [x], { shape, attributes, gradients: [gradient] });
}
