import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { init, type Methods } from '@embedpdf/pdfium';
import type { Box } from '../../geometry/box.js';
import type { Matrix } from '../../geometry/matrix.js';
import { InputError } from '../../system/errors.js';

type Exports = Record<keyof Methods | 'malloc' | 'free', (...values: number[]) => number>;

/** The parts of Emscripten's module that are used here. */
interface Runtime {
  wasmExports: Exports;
  HEAPU8: Uint8Array;
  HEAP32: Int32Array;
  HEAPF32: Float32Array;
  HEAPF64: Float64Array;
  addFunction(callback: (...values: number[]) => number, signature: string): number;
}

const wasmPath = createRequire(import.meta.url).resolve('@embedpdf/pdfium/pdfium.wasm');
const silence = (): void => {};
const wrapped = await init({
  wasmBinary: readFileSync(wasmPath),
  print: silence,
  printErr: silence,
});
const runtime = wrapped.pdfium as unknown as Runtime;

/** PDFium's C functions, bare: the package's wrappers cost more than a call for one character. */
export const pdfium: Exports = { ...runtime.wasmExports };
pdfium.PDFiumExt_Init();

export const OBJECT_TYPES = { text: 1, path: 2, image: 3, form: 5 };

/** Views of PDFium's memory. Any call may grow it and void them, so they are never kept. */
export const heap = {
  get bytes(): Uint8Array {
    return runtime.HEAPU8;
  },
  get integers(): Int32Array {
    return runtime.HEAP32;
  },
  get floats(): Float32Array {
    return runtime.HEAPF32;
  },
  get doubles(): Float64Array {
    return runtime.HEAPF64;
  },
};

/** Room for what a call writes through its pointers, valid until the next such call. */
export const out = pdfium.malloc(64);

/** A C function pointer to `callback`. */
export function pointerTo(callback: (...values: number[]) => number, signature: string): number {
  return runtime.addFunction(callback, signature);
}

/** Lends `use` some of PDFium's memory. */
export function withMemory<T>(bytes: number, use: (pointer: number) => T): T {
  const pointer = pdfium.malloc(bytes);
  if (!pointer) throw new InputError('the PDF reader ran out of memory: print it to a new PDF');
  try {
    return use(pointer);
  } finally {
    pdfium.free(pointer);
  }
}

/** Lends `use` a C string. */
export function withString<T>(text: string, use: (pointer: number) => T): T {
  const bytes = Buffer.from(`${text}\0`);
  return withMemory(bytes.length, (pointer) => {
    heap.bytes.set(bytes, pointer);
    return use(pointer);
  });
}

/** The FS_RECTF in `out`, as [left, bottom, right, top]. */
export function outRectangle(): Box {
  const { floats } = heap;
  const at = out >> 2;
  return [floats[at], floats[at + 3], floats[at + 2], floats[at + 1]];
}

/** The FS_MATRIX in `out`. */
export function outMatrix(): Matrix {
  const { floats } = heap;
  const at = out >> 2;
  return [
    floats[at],
    floats[at + 1],
    floats[at + 2],
    floats[at + 3],
    floats[at + 4],
    floats[at + 5],
  ];
}
