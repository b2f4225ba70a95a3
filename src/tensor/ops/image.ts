import { floats } from '../array.js';
import { operation, operationWithResults } from '../operation.js';
import {
  checkSizes,
  fixed,
  minus,
  plus,
  product,
  quotient,
  shapeTensor,
  type Dim,
} from '../shape.js';
import { constant, floatList } from '../sources.js';
import type { Tensor } from '../tensor.js';
import { concat, pad, transpose } from './layout.js';

export interface ConvOptions {
  stride?: number;
  padding?: number;
}

/** x: [batch, in, height, width], weight: [out, in, kernel, kernel], bias: [out] */
export function conv2d(
  x: Tensor,
  weight: Tensor,
  bias?: Tensor,
  { stride = 1, padding = 0 }: ConvOptions = {},
): Tensor {
  const [batch, , height, width] = x.shape;
  const [outputs, inputs, kernel] = weight.shape.map(fixed);
  checkSizes(x.shape[1], inputs, x.shape, weight.shape);
  const [rows, columns] = [height, width].map((size) =>
    quotient(plus(size, 2 * padding - kernel + stride), stride),
  );
  const strides = [stride, stride];

  // At stride 1, a convolution with the mirrored kernel is quicker than a transposed one.
  const byMirroring = (outer: Tensor): Tensor => {
    const taps = kernel * kernel;
    const backwards = [[-1], [-taps - 1], [2], [-1]].map(shapeTensor);
    const mirrored = operation('Slice', [weight.reshape([outputs, inputs, taps]), ...backwards])
      .permute([1, 0, 2])
      .reshape([inputs, outputs, kernel, kernel]);
    return conv2d(outer, mirrored, undefined, { padding: kernel - 1 - padding }).reshape(x.shape);
  };
  const byTransposing = (outer: Tensor): Tensor =>
    operation('ConvTranspose', [outer, weight], {
      shape: [batch, inputs, undefined, undefined],
      attributes: { strides, output_padding: [stride - 1, stride - 1] },
    })
      .slice(2, padding, plus(height, padding))
      .slice(3, padding, plus(width, padding))
      .reshape(x.shape);

  // One matrix product for each tap of the kernel is several times as fast as one large Conv.
  const forWeight = (outer: Tensor): Tensor => {
    const padded = pad(pad(x, 2, padding, padding), 3, padding, padding);
    const positions = product([rows, columns]);
    const flat = outer.reshape([batch, outputs, positions]);
    const taps = Array.from({ length: kernel * kernel }, (_, tap) => {
      const starts = [Math.floor(tap / kernel), tap % kernel];
      const ends = starts.map((start, i) => minus(padded.shape[2 + i], kernel - 1 - start));
      const bounds = [starts, ends, [2, 3], strides].map(shapeTensor);
      const seen = operation('Slice', [padded, ...bounds], {
        shape: [batch, inputs, rows, columns],
      });
      const products = flat.matmul(transpose(seen.reshape([batch, inputs, positions])));
      return products.sum([0]).reshape([outputs, inputs, 1]);
    });
    return concat(taps, -1).reshape(weight.shape);
  };

  return operation('Conv', [x, weight, bias], {
    shape: [batch, outputs, rows, columns],
    attributes: { strides, pads: [padding, padding, padding, padding] },
    gradients: [
      stride === 1 && padding < kernel ? byMirroring : byTransposing,
      forWeight,
      (outer) => outer.sum([0, 2, 3]),
    ],
  });
}

/**
 * Doubles each side: kernel 4, stride 2, padding 1. It is a 2x2 convolution to the four pixels of
 * each block. x: [batch, in, height, width], weight: [in, out, 4, 4], bias: [out]
 */
export function convTranspose2d(x: Tensor, weight: Tensor, bias: Tensor): Tensor {
  const [batch, , height, width] = x.shape;
  const [inputs, outputs] = weight.shape.map(fixed);
  const mirror = (taps: Tensor, axis: number): Tensor =>
    concat([taps.slice(axis, 1), taps.slice(axis, 0, 1)], axis);
  const kernel = mirror(mirror(weight.reshape([inputs, outputs, 2, 2, 2, 2]), 2), 4)
    .permute([1, 3, 5, 0, 2, 4])
    .reshape([4 * outputs, inputs, 2, 2]);
  const blocks = conv2d(x, kernel, undefined, { padding: 1 });
  const [rows, columns] = blocks.shape.slice(2);
  return blocks
    .reshape([batch, outputs, 2, 2, rows, columns])
    .permute([0, 1, 4, 2, 5, 3])
    .reshape([batch, outputs, product([rows, 2]), product([columns, 2])])
    .slice(2, 1, plus(product([height, 2]), 1))
    .slice(3, 1, plus(product([width, 2]), 1))
    .add(bias.reshape([outputs, 1, 1]));
}

const TWO_BY_TWO = { kernel_shape: [2, 2], strides: [2, 2] };

/** The largest of each 2 by 2 block. x: [batch, channels, height, width], with even sides. */
export function maxPool(x: Tensor): Tensor {
  const shape = x.shape.map((size, axis) => (axis < 2 ? size : quotient(size, 2)));
  const form = { attributes: TWO_BY_TWO };
  const [result, places] = operationWithResults(
    'MaxPool',
    [x],
    [{ shape }, { shape, dtype: 'int64' }],
    form,
  );
  const gradient = (outer: Tensor): Tensor =>
    operation('MaxUnpool', [outer, places], { shape: x.shape, ...form });
  result.backward = [{ input: x, gradient }];
  return result;
}

/** Makes each pixel a 2 by 2 block. x: [batch, channels, height, width] */
export function upsampleNearest(x: Tensor): Tensor {
  return operation('Resize', [x, undefined, floatList([1, 1, 2, 2])], {
    shape: x.shape.map((size, axis) => (axis < 2 ? size : product([size, 2]))),
    attributes: { coordinate_transformation_mode: 'asymmetric', nearest_mode: 'floor' },
    gradients: [
      (outer) =>
        operation('AveragePool', [outer], { shape: x.shape, attributes: TWO_BY_TWO }).mul(4),
    ],
  });
}

/** Every second row and column, from the first. x: [batch, channels, height, width] */
export function subsample(x: Tensor): Tensor {
  const [batch, channels, height, width] = x.shape;
  const [rows, columns] = [height, width].map((size) => quotient(plus(size, 1), 2));
  return pad(pad(x, 2, 0, 1), 3, 0, 1)
    .slice(2, 0, product([rows, 2]))
    .slice(3, 0, product([columns, 2]))
    .reshape([batch, channels, rows, 2, columns, 2])
    .slice(3, 0, 1)
    .slice(5, 0, 1)
    .reshape([batch, channels, rows, columns]);
}

/** The [to, from] matrix that resamples one axis: the identity matrix, resampled. */
function bicubicMatrix(from: number, to: Dim): Tensor {
  const identity = floats([from, from]);
  for (let i = 0; i < from; i++) identity.data[i * from + i] = 1;
  const sizes = shapeTensor([to, from]);
  return operation('Resize', [constant(identity), undefined, undefined, sizes], {
    shape: [to, from],
    attributes: { mode: 'cubic', cubic_coeff_a: { float: -0.75 } },
  });
}

/** PyTorch's bicubic, with no corner alignment or antialiasing. x: [height, width, channels] */
export function resizeBicubic(x: Tensor, height: Dim, width: Dim): Tensor {
  const [rows, columns, channels] = x.shape.map(fixed);
  if (rows === height && columns === width) return x;
  const taller = bicubicMatrix(rows, height).matmul(x.reshape([rows, columns * channels]));
  return bicubicMatrix(columns, width).matmul(taller.reshape([height, columns, channels]));
}
