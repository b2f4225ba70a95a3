import { join } from 'node:path';
import { dequantizeRows, quantizeRows } from '../nn/int8-weights.js';
import { writeAtomically } from '../system/atomic-write.js';
import { InputError } from '../system/errors.js';
import { formatJson } from '../system/files.js';
import { isFloat, type FloatArray, type NdArray } from '../tensor/array.js';
import { readSafetensors, readSafetensorsNames, writeSafetensors } from './safetensors.js';

export const FORMAT_VERSION = 1;
export const CONFIG_FILE = 'config.json';
export const WEIGHTS_FILE = 'model.safetensors';
const CARD_FILE = 'README.md';

/** In a compact file, `<name>.scales` stands beside each int8 tensor `<name>`. */
const SCALES = '.scales';

export type Weights = Map<string, FloatArray>;

/** What every model's `config.json` holds. Each task adds its own fields. */
export interface ModelConfig {
  formatVersion: typeof FORMAT_VERSION;
  task: string;
}

export interface ModelContents {
  config: ModelConfig;
  weights: ReadonlyMap<string, FloatArray>;
  card?: string;
  /** The names of weights to store as int8, in a quarter of the room. */
  compact?: ReadonlySet<string>;
}

/** Each file is replaced whole, and the weights come first: a folder with a config is complete. */
export async function writeModelFolder(folder: string, contents: ModelContents): Promise<void> {
  const tensors = new Map<string, NdArray>(contents.weights);
  for (const [name, weight] of contents.weights) {
    if (!contents.compact?.has(name)) continue;
    const { values, scales } = quantizeRows(weight);
    tensors.set(name, values).set(name + SCALES, scales);
  }
  await writeSafetensors(join(folder, WEIGHTS_FILE), tensors);
  await writeAtomically(join(folder, CONFIG_FILE), formatJson(contents.config));
  if (contents.card) await writeAtomically(join(folder, CARD_FILE), contents.card);
}

const isSafetensors = (path: string): boolean => /\.safetensors$/i.test(path);

/** The names of a weight file's tensors, from its index alone. */
export async function readWeightNames(path: string): Promise<string[]> {
  if (isSafetensors(path)) return readSafetensorsNames(path);
  return (await import('./pytorch.js')).readPytorchNames(path);
}

/** The float tensors of a safetensors or PyTorch file. */
export async function readWeights(path: string): Promise<Weights> {
  const tensors = isSafetensors(path)
    ? (await readSafetensors(path)).tensors
    : await (await import('./pytorch.js')).readPytorch(path);
  const weights: Weights = new Map();
  for (const [name, tensor] of tensors) {
    const scales = tensors.get(name + SCALES);
    if (tensor.dtype === 'int8' && scales) {
      if (!isFloat(scales) || scales.data.length !== tensor.shape[0]) {
        throw new InputError(`${path}: ${name}${SCALES} does not hold one scale for each row`);
      }
      weights.set(name, dequantizeRows({ values: tensor as NdArray<'int8'>, scales }));
    } else if (isFloat(tensor) && !name.endsWith(SCALES)) {
      weights.set(name, tensor);
    }
  }
  return weights;
}
