import { int8Forms } from '../../nn/int8.js';
import { encodeOnnx } from '../../tensor/onnx.js';
import { fusedForm } from '../../tensor/session.js';
import type { Graph, GraphOptions } from '../../weights/graph-cache.js';
import type { ModelFiles } from '../../weights/locate.js';
import { samplePages } from '../sample-pages.js';
import { READING_SIDE } from '../upright-page.js';
import type { DetectorConfig } from './config.js';
import { loadDetector, planInt8, traceFeatures } from './model.js';

/** A whole detector as ONNX, from `pixels` and `size` to `boxes`, `scores`, `classes` and `masks`. */
export async function detectorGraph(
  files: ModelFiles,
  { precision, portable, threads }: GraphOptions,
): Promise<Graph<DetectorConfig>> {
  const model = await loadDetector(files);
  const { network, config } = model;
  for (const block of network.trunk.backbone.blocks) block.foldLayerScale();
  const plan =
    precision === 'int8'
      ? await planInt8(model, () => samplePages(READING_SIDE), { threads })
      : undefined;
  const exact = portable ? undefined : fusedForm;
  const metadata = {
    labels: JSON.stringify(config.labels),
    preprocessing: JSON.stringify(config.preprocessing),
  };
  const outputs = network.detect(traceFeatures(network));
  const { bytes } = encodeOnnx(outputs, {
    substitute: plan ? int8Forms(network, plan) : exact,
    metadata,
  });
  return { config, bytes };
}
