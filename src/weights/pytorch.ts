import { InputError } from '../system/errors.js';
import { ARRAY_CLASSES, countOf, type NdArray } from '../tensor/array.js';
import { BinaryFile } from './binary-file.js';
import { openContainer } from './pytorch-container.js';
import { damaged, findWeights, type TensorView } from './pytorch-objects.js';

/**
 * Half floats, tied weights and views make tensors a few times larger than their file. Zero strides
 * and compression could make them any size, so a file may claim this much and no more.
 */
const MAX_EXPANSION = 16;
const FREE_BYTES = 2 ** 26;
/** The longest typed array of Node 20. */
const MAX_ARRAY_LENGTH = 2 ** 32;

/**
 * Reads the model's weights from a file written by `torch.save`, of the ZIP or the older kind,
 * without running any of it. Floats of any width become float32, and no two tensors share memory.
 */
export function readPytorch(path: string): Promise<Map<string, NdArray>> {
  return BinaryFile.with(path, async (file) => {
    const container = await openContainer(file, path);
    const views = findWeights(container.root);
    const groups = groupByStorage(views.values());
    checkMemory(groups, file.size);

    const arrays = new Map<TensorView, NdArray>();
    for (const group of groups) {
      const { storage } = group[0];
      const values = storage.type.decode((await container.readStorage(storage)).buffer);
      for (const view of group) {
        const data = group.length === 1 && isWhole(view) ? values : gather(values, view);
        arrays.set(view, { dtype: storage.type.dtype, shape: view.shape, data });
      }
    }
    return new Map([...views].map(([name, view]) => [name, arrays.get(view)!]));
  });
}

/** The names that `readPytorch` would give, without reading any tensor. */
export function readPytorchNames(path: string): Promise<string[]> {
  return BinaryFile.with(path, async (file) => [
    ...findWeights((await openContainer(file, path)).root).keys(),
  ]);
}

function groupByStorage(views: Iterable<TensorView>): TensorView[][] {
  const groups = new Map<string, TensorView[]>();
  for (const view of views) {
    const { key, type, count } = view.storage;
    const group = groups.get(key) ?? [];
    group.push(view);
    groups.set(key, group);
    if (group[0].storage.type !== type || group[0].storage.count !== count) {
      throw damaged(`storage ${JSON.stringify(key)} is described in two ways`);
    }
  }
  return [...groups.values()];
}

function checkMemory(groups: TensorView[][], fileSize: number): void {
  const storages = groups.map(([{ storage }]) => storage.count * storage.type.bytes);
  const tensors = groups
    .flat()
    .map(
      ({ shape, storage }) => countOf(shape) * ARRAY_CLASSES[storage.type.dtype].BYTES_PER_ELEMENT,
    );
  for (const sizes of [storages, tensors]) {
    const total = sizes.reduce((sum, size) => sum + size, 0);
    if (total > FREE_BYTES + MAX_EXPANSION * fileSize) {
      throw damaged(`its ${fileSize} bytes claim to hold ${total} bytes of tensors`);
    }
    if (sizes.some((size) => size > MAX_ARRAY_LENGTH)) {
      throw new InputError('it holds a tensor of over 4 GiB, the limit; use a smaller model');
    }
  }
}

function isContiguous({ shape, strides }: TensorView): boolean {
  return shape.every(
    (size, axis) => size === 1 || strides[axis] === countOf(shape.slice(axis + 1)),
  );
}

function isWhole(view: TensorView): boolean {
  return countOf(view.shape) === view.storage.count && isContiguous(view);
}

/** Copies a view out in row-major order. */
function gather(values: NdArray['data'], view: TensorView): NdArray['data'] {
  const { offset, shape, strides } = view;
  const count = countOf(shape);
  if (count === 0 || isContiguous(view)) return values.slice(offset, offset + count);

  const data = new ARRAY_CLASSES[view.storage.type.dtype](count);
  let next = 0;
  const copy = (axis: number, start: number): void => {
    const innermost = axis === shape.length - 1;
    for (let i = 0, at = start; i < shape[axis]; i++, at += strides[axis]) {
      if (innermost) data[next++] = values[at];
      else copy(axis + 1, at);
    }
  };
  copy(0, offset);
  return data;
}
