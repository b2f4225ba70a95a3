import { z } from 'zod';
import { InputError } from '../system/errors.js';
import { PersistentId, type Pickled, PyGlobal, PyObject } from './pickle.js';
import { STORED_TYPES, type StoredType } from './stored-types.js';

/** Where training scripts put the weights, in order of preference. */
const WEIGHT_KEYS = ['model', 'module', 'state_dict', 'model_state_dict'];
/** A pickle can hold cycles, and one object many times over. */
const MAX_DEPTH = 64;
const MAX_VISITS = 1_000_000;
const MAX_RANK = 16;

const STORAGE_TYPES = new Map([
  ['FloatStorage', 'F32'],
  ['HalfStorage', 'F16'],
  ['BFloat16Storage', 'BF16'],
  ['DoubleStorage', 'F64'],
  ['LongStorage', 'I64'],
  ['IntStorage', 'I32'],
  ['ShortStorage', 'I16'],
  ['CharStorage', 'I8'],
  ['ByteStorage', 'U8'],
  ['BoolStorage', 'BOOL'],
]);

export interface Storage {
  key: string;
  type: StoredType;
  count: number;
}

/** A view of a storage, counted in elements. */
export interface TensorView {
  storage: Storage;
  offset: number;
  shape: number[];
  strides: number[];
}

const count = z.int().nonnegative();
const storageSchema = z.tuple(
  [z.literal('storage'), z.instanceof(PyGlobal), z.string(), z.unknown(), count],
  z.null(),
);
const sizes = z.array(count).max(MAX_RANK);
const tensorSchema = z.tuple([z.instanceof(PersistentId), count, sizes, sizes], z.unknown());

export function damaged(cause: string): InputError {
  return new InputError(`the PyTorch file is damaged (${cause}); download or copy it again`);
}

function unsupported(what: string): InputError {
  return new InputError(
    `it holds ${what}; save the weights as dense float32, float16 or bfloat16 tensors`,
  );
}

/** Gives `undefined` for other references, such as the source of a module's class. */
export function storageOf({ id }: PersistentId): Storage | undefined {
  const parsed = storageSchema.safeParse(id);
  if (!parsed.success) return undefined;
  const [, { name }, key, , count] = parsed.data;
  const type = STORED_TYPES.get(STORAGE_TYPES.get(name.slice(name.lastIndexOf('.') + 1)) ?? '');
  if (!type) throw unsupported(`a ${JSON.stringify(name)}`);
  return { key, type, count };
}

/** The model's tensors by name, from whatever a script gave to `torch.save`. */
export function findWeights(root: Pickled): Map<string, TensorView> {
  const calls = new WeightFinder().search(root, 0);
  if (calls.size === 0) {
    throw new InputError('it holds no named tensors; save the state_dict of a model');
  }
  return new Map([...calls].map(([name, call]) => [name, viewOf(name, call)]));
}

/** Tensors by name, each still the call that would rebuild it. */
type Calls = Map<string, PyObject>;

class WeightFinder {
  private visits = 0;

  search(value: Pickled, depth: number): Calls {
    if (value instanceof PyObject && value.state instanceof Map && value.state.has('_modules')) {
      return this.walkModule(value, '', new Map(), depth);
    }
    const entries = this.entriesOf(value, depth);
    for (const key of WEIGHT_KEYS.filter((key) => entries.has(key))) {
      const weights = this.search(entries.get(key) ?? null, depth + 1);
      if (weights.size > 0) return weights;
    }

    // A stray tensor, such as the last loss, can lie beside weights under a name of any kind.
    const own: Calls = new Map([...entries].filter(isTensorEntry));
    const nested = [...entries]
      .map(([key, child]): [string, Calls] => [key, this.search(child, depth + 1)])
      .filter(([, weights]) => weights.size > own.size);
    if (nested.length > 1 && depth === 0) {
      const keys = nested.map(([key]) => JSON.stringify(key)).join(', ');
      throw new InputError(`it holds several models (${keys}); save the one you want by itself`);
    }
    return nested.length === 1 ? nested[0][1] : own;
  }

  /** Names the tensors of a whole pickled `nn.Module` as its `state_dict` would. */
  private walkModule(module: Pickled, prefix: string, found: Calls, depth: number): Calls {
    if (!(module instanceof PyObject && module.state instanceof Map)) return found;
    const { state } = module;
    const part = (name: string): [string, Pickled][] => [
      ...this.entriesOf(state.get(name) ?? null, depth),
    ];
    for (const [name, call] of [...part('_parameters'), ...part('_buffers')].filter(
      isTensorEntry,
    )) {
      found.set(prefix + name, call);
    }
    for (const [name, child] of part('_modules')) {
      this.walkModule(child, `${prefix}${name}.`, found, depth + 1);
    }
    return found;
  }

  /** The entries with string keys, of a dictionary of any class. */
  private entriesOf(value: Pickled, depth: number): Map<string, Pickled> {
    let pairs: Pickled[] = [];
    if (value instanceof Map) pairs = [...value];
    else if (value instanceof PyObject) {
      // Python 2 passes an OrderedDict's entries to its constructor.
      const given = value.name === 'collections.OrderedDict' ? argumentsOf(value)[0] : null;
      pairs = Array.isArray(given) ? given : [...value.entries];
    }
    this.visits += pairs.length;
    if (depth > MAX_DEPTH || this.visits > MAX_VISITS) {
      throw new InputError('its objects nest too deeply or too often; save the state_dict alone');
    }
    const named = (pair: Pickled): pair is [string, Pickled] =>
      Array.isArray(pair) && pair.length === 2 && typeof pair[0] === 'string';
    return new Map(pairs.filter(named));
  }
}

function argumentsOf({ args }: PyObject): Pickled[] {
  return Array.isArray(args) ? args : [];
}

function isTensorEntry(entry: [string, Pickled]): entry is [string, PyObject] {
  const value = entry[1];
  return value instanceof PyObject && /^torch\.(_utils|_?tensor)\._rebuild_/.test(value.name ?? '');
}

function viewOf(name: string, call: PyObject): TensorView {
  const quoted = JSON.stringify(name);
  // A Parameter wraps a tensor, and so does a tensor with attributes or a class of its own.
  const [inner] = argumentsOf(call);
  if (call.name?.includes('._rebuild_parameter') && inner instanceof PyObject) call = inner;
  if (call.name?.includes('._rebuild_from_type')) {
    const [rebuild = null, , args = null] = argumentsOf(call);
    call = new PyObject(rebuild, args);
  }
  if (!/\._rebuild_tensor(_v[23])?$/.test(call.name ?? '')) {
    throw unsupported(`${quoted}, which is sparse, quantised or without data`);
  }

  const parsed = tensorSchema.safeParse(call.args);
  const storage = parsed.success ? storageOf(parsed.data[0]) : undefined;
  if (!parsed.success || !storage) throw damaged(`${quoted} lacks a valid storage or shape`);
  const [, offset, shape, strides] = parsed.data;
  const last = shape.reduce((index, size, axis) => index + (size - 1) * strides[axis], offset);
  if (strides.length !== shape.length || (!shape.includes(0) && last >= storage.count)) {
    throw damaged(`${quoted} reaches outside its storage`);
  }
  return { storage, offset, shape, strides };
}
