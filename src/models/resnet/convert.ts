// ResNets from the files of `transformers` and timm.
import { InputError } from '../../system/errors.js';
import { requireTensor } from '../../weights/assign.js';
import type { Weights } from '../../weights/model-folder.js';
import type { ResNet, ResNetKind } from './resnet.js';

type Names = [convolution: string, norm: string];

interface Naming {
  stem: Names;
  /** Layers of a block's path count from 0. With no `layer`, the names are the shortcut's. */
  block: (stage: number, block: number, layer?: number) => Names;
}

const within = (start: string): Names => [`${start}.convolution`, `${start}.normalization`];

const huggingFace = (prefix: string): Naming => ({
  stem: within(`${prefix}embedder.embedder`),
  block: (stage, block, layer): Names => {
    const part = layer === undefined ? 'shortcut' : `layer.${layer}`;
    return within(`${prefix}encoder.stages.${stage}.layers.${block}.${part}`);
  },
});

const TIMM: Naming = {
  stem: ['conv1', 'bn1'],
  block: (stage, block, layer) => {
    const start = `layer${stage + 1}.${block}`;
    return layer === undefined
      ? [`${start}.downsample.0`, `${start}.downsample.1`]
      : [`${start}.conv${layer + 1}`, `${start}.bn${layer + 1}`];
  },
};

const NAMINGS = [huggingFace('resnet.'), huggingFace(''), TIMM];
const RUNNING_VALUES: Readonly<Record<string, string>> = {
  runningMean: 'running_mean',
  runningVariance: 'running_var',
};

function namingOf(weights: Weights, source: string): Naming {
  const naming = NAMINGS.find(({ stem }) => weights.has(`${stem[0]}.weight`));
  if (naming) return naming;
  throw new InputError(`${source}: not a ResNet: it has no ${NAMINGS[0].stem[0]} or conv1`);
}

function foreignName(ours: string, naming: Naming): string {
  const [stage, block, layer] = (ours.match(/\d+/g) ?? []).map(Number);
  const [convolution, norm] = ours.startsWith('stem.')
    ? naming.stem
    : naming.block(stage, block, layer);
  const leaf = ours.split('.norm.').at(1);
  return leaf ? `${norm}.${RUNNING_VALUES[leaf] ?? leaf}` : `${convolution}.weight`;
}

/** Which ResNet the file `source` holds. */
export function describeResNet(
  weights: Weights,
  source: string,
): { resnet: ResNetKind; stemWidth: number } {
  const naming = namingOf(weights, source);
  const has = ([convolution]: Names): boolean => weights.has(`${convolution}.weight`);
  const isBottleneck = has(naming.block(0, 0, 2));
  // Deeper ResNets have all the same tensors, and more blocks in the third stage.
  if (has(naming.block(2, isBottleneck ? 6 : 2, 0))) {
    throw new InputError(`${source}: this ResNet has too many blocks; use ResNet-18 or ResNet-50`);
  }
  const [stemWidth] = requireTensor(weights, source, `${naming.stem[0]}.weight`).shape;
  return { resnet: isBottleneck ? 'resnet50' : 'resnet18', stemWidth };
}

export function loadResNet(network: ResNet, weights: Weights, source: string): void {
  const naming = namingOf(weights, source);
  for (const [ours, parameter] of network.parameters()) {
    const { data } = requireTensor(weights, source, foreignName(ours, naming), parameter.dims);
    parameter.assign(data);
  }
}
