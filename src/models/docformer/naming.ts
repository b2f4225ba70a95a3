// Which of our tensors a warm start takes from BERT or LayoutLM, and by what names.
import type { DocFormerArchitecture } from './architecture.js';

/** By our name within a layer. Several are stacked, as q, k and v are. */
const LAYER: Readonly<Record<string, readonly string[]>> = {
  'text.qkv': ['query', 'key', 'value'].map((part) => `attention.self.${part}`),
  projection: ['attention.output.dense'],
  norm1: ['attention.output.LayerNorm'],
  fc1: ['intermediate.dense'],
  fc2: ['output.dense'],
  norm2: ['output.LayerNorm'],
};

/** The text encoder's tensors that make up our parameter `ours`; none if it has no source. */
export function sourceNames(
  ours: string,
  { profile, spatialTables }: DocFormerArchitecture,
): string[] {
  if (ours === 'embeddings.words') return ['embeddings.word_embeddings.weight'];
  if (profile === 'paper') return [];
  const leaf = ours.slice(ours.lastIndexOf('.') + 1);
  if (ours.startsWith('embeddings.norm.')) return [`embeddings.LayerNorm.${leaf}`];
  if (ours.endsWith('.spatial.positions')) return ['embeddings.position_embeddings.weight'];
  if (/\.spatial\.[xywh]$/.test(ours) && spatialTables === 'fine') {
    return [`embeddings.${leaf}_position_embeddings.weight`];
  }
  const [, index, part] = /^layers\.(\d+)\.(.+)\.\w+$/.exec(ours) ?? [];
  return (LAYER[part] ?? []).map((name) => `encoder.layer.${index}.${name}.${leaf}`);
}

/** Whether a parameter starts at zero or at random. Fine tables are taken to be LayoutLM's. */
export function isNewInWarmStart(name: string, architecture: DocFormerArchitecture): boolean {
  if (name.startsWith('vision.resnet.')) return architecture.profile === 'paper';
  return sourceNames(name, architecture).length === 0;
}
