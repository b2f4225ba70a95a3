import { floats } from '../array.js';
import { operation } from '../operation.js';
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
import { constant } from '../sources.js';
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

  const forX = (outer: Tensor): Tensor =>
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
    gradients: [forX, forWeight, (outer) => outer.sum([0, 2, 3])],
  });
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
