// A classifier on DocFormer, which reads the first window of a page's words.
import { z } from 'zod';
import { DocFormer } from '../../models/docformer/encoder.js';
import { TextClassifier } from '../../models/docformer/networks.js';
import { parseWith } from '../../system/files.js';
import { assignWeights } from '../../weights/assign.js';
import type { Graph, GraphOptions } from '../../weights/graph-cache.js';
import type { ModelFiles } from '../../weights/locate.js';
import { readWeights } from '../../weights/model-folder.js';
import { textConfigSchema } from '../docformer/config.js';
import { encodeText } from '../docformer/graph.js';

const configSchema = textConfigSchema.extend({ task: z.literal('classify') });
export type TextClassifierConfig = z.infer<typeof configSchema>;

export async function textClassifierGraph(
  files: ModelFiles,
  options: GraphOptions,
): Promise<Graph<TextClassifierConfig>> {
  const config = parseWith(configSchema, files.config, `${files.name}: config.json`);
  const network = new TextClassifier(new DocFormer(config.architecture), config.labels.length);
  assignWeights(network, await readWeights(files.weightsPath), files.weightsPath);
  return encodeText({ logits: network.trace() }, config, options);
}
