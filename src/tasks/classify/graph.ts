import { int8Forms } from '../../nn/int8.js';
import { InputError } from '../../system/errors.js';
import { encodeOnnx } from '../../tensor/onnx.js';
import { fusedForm } from '../../tensor/session.js';
import type { Graph, GraphOptions } from '../../weights/graph-cache.js';
import type { ModelFiles } from '../../weights/locate.js';
import { isDocFormer } from '../docformer/config.js';
import { samplePages } from '../sample-pages.js';
import { loadClassifier, planInt8, type ClassifierConfig } from './model.js';
import { pixelsInput, renderingSide } from './inputs.js';
import { textClassifierGraph, type TextClassifierConfig } from './text-model.js';

/** A classifier as ONNX, from a page to `logits`. */
export async function classifierGraph(
  files: ModelFiles,
  options: GraphOptions,
): Promise<Graph<ClassifierConfig | TextClassifierConfig>> {
  if (isDocFormer(files.config)) return textClassifierGraph(files, options);
  const { precision, portable, threads } = options;
  const model = await loadClassifier(files);
  const { network, config } = model;
  const { labels, preprocessing } = config;
  if (labels.length === 0) {
    throw new InputError(
      `${files.name}: it has no classes yet: give it to "pagewise train classify" as --from`,
    );
  }
  for (const block of network.backbone.blocks) block.foldLayerScale();
  let substitute = portable ? undefined : fusedForm;
  if (precision === 'int8') {
    config.int8 ??= await planInt8(model, await samplePages(renderingSide(preprocessing)), {
      threads,
    });
    substitute = int8Forms(network, config.int8);
  }
  const metadata = { labels: JSON.stringify(labels), preprocessing: JSON.stringify(preprocessing) };
  const logits = network.forward(pixelsInput(preprocessing));
  return { config, bytes: encodeOnnx({ logits }, { substitute, metadata }).bytes };
}
