export interface ArrayTypes {
  float32: Float32Array;
  int64: BigInt64Array;
  int32: Int32Array;
  int8: Int8Array;
  uint8: Uint8Array;
  bool: Uint8Array;
}

export type DType = keyof ArrayTypes;

/** Numbers in memory, in row-major order: what a symbolic tensor stands for. */
export interface NdArray<T extends DType = DType> {
  readonly dtype: T;
  readonly shape: readonly number[];
  readonly data: ArrayTypes[T];
}

export type FloatArray = NdArray<'float32'>;

export const ARRAY_CLASSES = {
  float32: Float32Array,
  int64: BigInt64Array,
  int32: Int32Array,
  int8: Int8Array,
  uint8: Uint8Array,
  bool: Uint8Array,
} as const;

export function countOf(shape: readonly number[]): number {
  return shape.reduce((count, size) => count * size, 1);
}

/** A float array of zeros, or of `values`. A `Float32Array` is not copied. */
export function floats(shape: readonly number[], values?: ArrayLike<number>): FloatArray {
  const count = countOf(shape);
  if (values && values.length !== count) {
    throw new RangeError(`${values.length} values do not fill the shape [${shape.join(', ')}]`);
  }
  if (!values) return { dtype: 'float32', shape, data: new Float32Array(count) };
  const data = values instanceof Float32Array ? values : Float32Array.from(values);
  return { dtype: 'float32', shape, data };
}

export function integers(shape: readonly number[], values: readonly number[]): NdArray<'int64'> {
  return { dtype: 'int64', shape, data: BigInt64Array.from(values, BigInt) };
}

export function isFloat(array: NdArray): array is FloatArray {
  return array.dtype === 'float32';
}

/** The array's own memory, as bytes. */
export function bytesOf({ data }: NdArray): Uint8Array {
  return new Uint8Array(data.buffer, data.byteOffset, data.byteLength);
}
