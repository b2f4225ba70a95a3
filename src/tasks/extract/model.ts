import { DocFormer } from '../../models/docformer/encoder.js';
import { EntityExtractor } from '../../models/docformer/networks.js';
import { parseWith } from '../../system/files.js';
import { softmax } from '../../tensor/ops/activation.js';
import type { Tensor } from '../../tensor/tensor.js';
import { assignWeights } from '../../weights/assign.js';
import { encodeText } from '../docformer/graph.js';
import type { Graph, GraphOptions } from '../../weights/graph-cache.js';
import type { ModelFiles } from '../../weights/locate.js';
import { readWeights } from '../../weights/model-folder.js';
import { extractorConfigSchema, type ExtractorConfig } from './config.js';

export interface ExtractorModel {
  config: ExtractorConfig;
  network: EntityExtractor;
}

export function extractorOn(
  encoder: DocFormer,
  { labels, pointers, links }: ExtractorConfig,
): EntityExtractor {
  return new EntityExtractor(encoder, { classes: labels.length, pointers, links });
}

export async function loadExtractor(files: ModelFiles): Promise<ExtractorModel> {
  const config = parseWith(extractorConfigSchema, files.config, `${files.name}: config.json`);
  const network = extractorOn(new DocFormer(config.architecture), config);
  assignWeights(network, await readWeights(files.weightsPath), files.weightsPath);
  return { config, network };
}

export function probabilitiesOf(logits: Readonly<Record<string, Tensor>>): Record<string, Tensor> {
  return Object.fromEntries(
    Object.entries(logits).map(([name, tensor]) => [name, softmax(tensor)]),
  );
}

/** An extractor as ONNX, from one window to the probabilities of `tags`, `previous` and `questions`. */
export async function extractorGraph(
  files: ModelFiles,
  options: GraphOptions,
): Promise<Graph<ExtractorConfig>> {
  const { config, network } = await loadExtractor(files);
  return encodeText(probabilitiesOf(network.trace()), config, options);
}
