import { floats, type FloatArray, type NdArray } from '../tensor/array.js';

/** Seven bits, not eight: without VNNI, x86 kernels add pairs of products in 16 bits, and saturate. */
const LEVELS = 63;

/** A tensor as small integers, with one scale for each index of its first axis. */
export interface QuantizedRows {
  values: NdArray<'int8'>;
  scales: FloatArray;
}

export function quantizeRows({ shape, data }: FloatArray): QuantizedRows {
  const scales = floats([shape[0]]);
  const values = new Int8Array(data.length);
  const length = data.length / shape[0];
  for (let row = 0, start = 0; row < shape[0]; row++, start += length) {
    let peak = 0;
    for (let i = start; i < start + length; i++) peak = Math.max(peak, Math.abs(data[i]));
    const factor = peak > 0 ? LEVELS / peak : 0;
    for (let i = start; i < start + length; i++) values[i] = Math.floor(data[i] * factor + 0.5);
    scales.data[row] = peak / LEVELS;
  }
  return { values: { dtype: 'int8', shape, data: values }, scales };
}

export function dequantizeRows({ values, scales }: QuantizedRows): FloatArray {
  const result = floats(values.shape);
  const [data, source] = [result.data, values.data];
  const length = data.length / scales.data.length;
  scales.data.forEach((scale, row) => {
    for (let i = row * length; i < (row + 1) * length; i++) data[i] = source[i] * scale;
  });
  return result;
}
