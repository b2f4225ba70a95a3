import { ARRAY_CLASSES, type DType, type NdArray } from '../tensor/array.js';

/** How numbers lie in a weight file, and what they become in memory. */
export interface StoredType {
  bytes: number;
  dtype: DType;
  decode(buffer: ArrayBuffer): NdArray['data'];
}

function kept(dtype: DType): StoredType {
  const Class = ARRAY_CLASSES[dtype];
  return { bytes: Class.BYTES_PER_ELEMENT, dtype, decode: (buffer) => new Class(buffer) };
}

function halfValue(bits: number): number {
  const sign = bits & 0x8000 ? -1 : 1;
  const exponent = (bits >> 10) & 0x1f;
  const fraction = (bits & 0x3ff) / 1024;
  if (exponent === 0x1f) return fraction ? NaN : sign * Infinity;
  return sign * (exponent ? (1 + fraction) * 2 ** (exponent - 15) : fraction * 2 ** -14);
}

let halfValues: Float32Array | undefined;

function fromHalves(buffer: ArrayBuffer): Float32Array {
  const table = (halfValues ??= new Float32Array(2 ** 16).map((_, bits) => halfValue(bits)));
  const halves = new Uint16Array(buffer);
  const values = new Float32Array(halves.length);
  for (let i = 0; i < halves.length; i++) values[i] = table[halves[i]];
  return values;
}

/** A bfloat16 is the upper half of a float32. */
function fromBrainFloats(buffer: ArrayBuffer): Float32Array {
  const halves = new Uint16Array(buffer);
  const bits = new Int32Array(halves.length);
  for (let i = 0; i < halves.length; i++) bits[i] = halves[i] << 16;
  return new Float32Array(bits.buffer);
}

/** By their safetensors names. Files are little-endian, as is every platform of ONNX Runtime. */
export const STORED_TYPES: ReadonlyMap<string, StoredType> = new Map<string, StoredType>([
  ['F32', kept('float32')],
  ['F16', { bytes: 2, dtype: 'float32', decode: fromHalves }],
  ['BF16', { bytes: 2, dtype: 'float32', decode: fromBrainFloats }],
  ['F64', { bytes: 8, dtype: 'float32', decode: (b) => new Float32Array(new Float64Array(b)) }],
  ['I64', kept('int64')],
  ['I32', kept('int32')],
  ['I16', { bytes: 2, dtype: 'int32', decode: (b) => new Int32Array(new Int16Array(b)) }],
  ['I8', kept('int8')],
  ['U8', kept('uint8')],
  ['BOOL', kept('bool')],
]);

export const STORED_NAMES: Readonly<Record<DType, string>> = {
  float32: 'F32',
  int64: 'I64',
  int32: 'I32',
  int8: 'I8',
  uint8: 'U8',
  bool: 'BOOL',
};
