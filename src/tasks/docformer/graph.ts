import { encodeOnnx } from '../../tensor/onnx.js';
import { fusedForm } from '../../tensor/session.js';
import type { Tensor } from '../../tensor/tensor.js';
import type { Graph, GraphOptions } from '../../weights/graph-cache.js';
import type { TextConfig } from './config.js';

/** A model on DocFormer as ONNX, in fp32 whatever the precision. Its metadata holds its config. */
export function encodeText<Config extends TextConfig>(
  outputs: Readonly<Record<string, Tensor>>,
  config: Config,
  { portable }: GraphOptions,
): Graph<Config> {
  const metadata = { labels: JSON.stringify(config.labels), config: JSON.stringify(config) };
  return {
    config,
    bytes: encodeOnnx(outputs, { substitute: portable ? undefined : fusedForm, metadata }).bytes,
  };
}
