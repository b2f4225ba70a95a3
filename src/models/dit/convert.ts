import { InputError } from '../../system/errors.js';
import { countOf, floats, type FloatArray } from '../../tensor/array.js';
import { requireTensor } from '../../weights/assign.js';
import type { Weights } from '../../weights/model-folder.js';
import { parseWith } from '../../system/files.js';
import { ditArchitectureSchema, type DitArchitecture } from './architecture.js';
import { DitClassifier } from './classifier.js';
import type { ForeignSettings } from './foreign-settings.js';
import { NAMINGS, SPARE_TENSOR, type Naming } from './naming.js';

/** Another project's file, seen through its naming. */
class ForeignFile {
  private readonly read = new Set<string>();
  readonly naming: Naming;
  readonly prefix: string;

  constructor(
    readonly weights: Weights,
    readonly source: string,
  ) {
    const found = NAMINGS.flatMap((naming) => {
      const marker = [...weights.keys()].find((name) => name.endsWith(naming.marker));
      return marker ? [{ naming, prefix: marker.slice(0, -naming.marker.length) }] : [];
    });
    const known = ({ naming, prefix }: (typeof found)[number]): boolean =>
      weights.has(prefix + blockNames(naming, 0, 'norm1.weight')[0]);
    const best = found.find(known) ?? found.at(0);
    if (!best) {
      const markers = NAMINGS.slice(0, 2).map(({ marker }) => marker);
      throw new InputError(`${source}: not a DiT or a ViT: it has no ${markers.join(' or ')}`);
    }
    ({ naming: this.naming, prefix: this.prefix } = best);
  }

  has(name: string): boolean {
    return this.weights.has(this.prefix + name);
  }

  /** `fullName` has its prefix. */
  take(fullName: string, shape?: readonly number[]): FloatArray {
    this.read.add(fullName);
    return requireTensor(this.weights, this.source, fullName, shape);
  }

  /** A tensor that was not read belongs to a part that DiT lacks, and results would be wrong. */
  checkNothingIsLeft(): void {
    for (const name of this.weights.keys()) {
      if (!name.startsWith(this.prefix) || this.read.has(name)) continue;
      if (SPARE_TENSOR.test(name.slice(this.prefix.length))) continue;
      throw new InputError(`${this.source}: the tensor ${name} has no place in DiT`);
    }
  }
}

function blockNames({ blocks, block }: Naming, index: number, ours: string): string[] {
  const [pattern, leaf] = ours in block ? [ours, ''] : [ours.replace(/\w+$/, '*'), leafOf(ours)];
  return [block[pattern] ?? []]
    .flat()
    .map((name) => `${blocks}${index}.${name.replace('*', leaf)}`);
}

const leafOf = (name: string): string => name.slice(name.lastIndexOf('.') + 1);

/** timm keeps the biases of q, k and v in one tensor. */
function splitJoinedBiases(weights: Weights): Weights {
  const result = new Map(weights);
  for (const [name, { data }] of weights) {
    if (!name.endsWith('attn.qkv.bias') || data.length % 3 !== 0) continue;
    const third = data.length / 3;
    result.delete(name);
    result.set(name.replace(/qkv\.bias$/, 'q_bias'), floats([third], data.slice(0, third)));
    result.set(name.replace(/qkv\.bias$/, 'v_bias'), floats([third], data.slice(2 * third)));
  }
  return result;
}

function headOf({ naming, prefix, weights }: ForeignFile): string | undefined {
  const name = naming.classifier?.head;
  return name && [name, prefix + name].find((head) => weights.has(head.replace('*', 'weight')));
}

function architectureOf(file: ForeignFile, settings: ForeignSettings): DitArchitecture {
  const { naming, prefix, weights, source } = file;
  const [width, channels, patchSize] = file.take(prefix + naming.marker).shape;
  const start = prefix + naming.blocks;
  const numbers = [...weights.keys()].flatMap((name) =>
    name.startsWith(start) ? [parseInt(name.slice(start.length)) + 1] : [],
  );
  const classToken = file.has(naming.classToken);
  const patches = (): number =>
    countOf(file.take(prefix + naming.positions).shape) / width - Number(classToken);
  const side = settings.sideWithoutPositions;
  const heads = settings.heads ?? width / 64;
  const meanNorm = naming.classifier?.norm.mean.replace('*', 'weight') ?? '';
  const readsClassToken =
    headOf(file) && (settings.pooling === 'class' || !(settings.pooling || file.has(meanNorm)));
  const architecture: DitArchitecture = {
    family: 'dit',
    width,
    depth: Math.max(settings.depth ?? 1, ...new Set(numbers)),
    heads,
    headWidth: width / heads,
    mlpWidth: file.take(prefix + blockNames(naming, 0, 'mlp.fc1.weight')[0]).shape[0],
    patchSize,
    grid: Math.round(side ? side / patchSize : Math.sqrt(patches())),
    channels,
    classToken,
    layerScale: blockNames(naming, 0, 'gamma1').some((name) => file.has(name)) ? 0.1 : null,
    layerNormEpsilon: settings.layerNormEpsilon ?? 1e-6,
    pooling: readsClassToken ? 'class' : 'mean',
  };
  return parseWith(ditArchitectureSchema, architecture, source);
}

/** The file's names for one of our parameters; none if it is left to be trained. */
function namesFor(ours: string, file: ForeignFile, { pooling }: DitArchitecture): string[] {
  const { naming, prefix } = file;
  const [part, member, index, ...rest] = ours.split('.');
  if (part !== 'backbone') {
    const head = headOf(file);
    if (!head || !naming.classifier) return [];
    return [
      (part === 'head' ? head : prefix + naming.classifier.norm[pooling]).replace('*', member),
    ];
  }
  if (member === 'blocks')
    return blockNames(naming, Number(index), rest.join('.')).map((name) => prefix + name);
  if (member === 'patchEmbedding') return [prefix + naming.marker.replace(/weight$/, index)];
  return [prefix + (member === 'positions' ? naming.positions : naming.classToken)];
}

/**
 * A DiT or ViT from the tensors of another project's file. If that has no classifier, the network
 * has no classes, and its last norm has its starting values.
 */
export function convertDit(
  weights: Weights,
  settings: ForeignSettings,
  source: string,
): DitClassifier {
  const file = new ForeignFile(splitJoinedBiases(weights), source);
  const architecture = architectureOf(file, settings);
  const head = headOf(file);
  const classes = head ? file.take(head.replace('*', 'weight')).shape[0] : (settings.classes ?? 0);
  if (classes > 0 && !head) file.take(file.naming.classifier?.head.replace('*', 'weight') ?? '');
  const network = new DitClassifier(architecture, classes);
  for (const [ours, parameter] of network.parameters()) {
    const names = namesFor(ours, file, architecture);
    if (names.length === 0) continue;
    if (ours === 'backbone.positions' && settings.sideWithoutPositions) {
      parameter.assign(floats(parameter.dims).data);
      continue;
    }
    let shape = parameter.dims.with(0, parameter.dims[0] / names.length);
    // SigLIP's position table has no batch axis.
    if (ours === 'backbone.positions' && file.take(names[0]).shape.length === 2)
      shape = shape.slice(1);
    const parts = names.map((name) => file.take(name, shape).data);
    const data = parts.length === 1 ? parts[0] : new Float32Array(countOf(parameter.dims));
    if (parts.length > 1) parts.forEach((part, i) => data.set(part, i * part.length));
    parameter.assign(data);
  }
  file.checkNothingIsLeft();
  return network.initialize(0);
}
