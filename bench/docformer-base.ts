// docformer-base from LayoutLM on FUNSD, and what it loses when one of its parts is silenced.
import { existsSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { evaluate, train } from '../src/index.js';
import type { DocFormerLayer } from '../src/models/docformer/layer.js';
import { loadExtractor } from '../src/tasks/extract/model.js';
import { weightsOf } from '../src/weights/assign.js';
import { locateModel } from '../src/weights/locate.js';
import { writeModelFolder } from '../src/weights/model-folder.js';
import { DATA, report, workPath } from './harness.js';

const [FUNSD, RUN, SILENCED] = [
  join(DATA, 'funsd'),
  workPath('docformer-base'),
  workPath('silenced'),
];
const WIDTH = 768;

const SILENCINGS: Record<string, (layer: DocFormerLayer) => void> = {
  'without the image'({ visual }) {
    visual?.qkv.weight.value.data.fill(0, 2 * WIDTH * WIDTH);
  },
  'without the spatial and relative terms'({ spatialQk, text, visual }) {
    for (const part of [spatialQk?.weight, spatialQk?.bias, text.relative, visual?.relative])
      part?.value.data.fill(0);
  },
};

export async function benchDocFormerBase(): Promise<void> {
  if (!existsSync(RUN))
    await train('extract', FUNSD, { from: 'microsoft/layoutlm-base-uncased', out: RUN });
  const rowOf = async (name: string, model: string): Promise<string[]> => {
    const { f1, pairs } = await evaluate(model, FUNSD, { precision: 'fp32' });
    return [name, ...[f1, pairs?.f1].map((score) => Number(score).toFixed(3))];
  };
  const rows = [await rowOf('whole', join(RUN, 'last'))];
  for (const [name, silence] of Object.entries(SILENCINGS)) {
    const { config, network } = await loadExtractor(await locateModel(join(RUN, 'last')));
    network.encoder.layers.forEach(silence);
    await writeModelFolder(SILENCED, { config, weights: weightsOf(network) });
    rows.push(await rowOf(name, SILENCED));
  }
  await rm(SILENCED, { recursive: true });
  report("docformer-base on FUNSD's test forms", [['', 'entity F1', 'pair F1'], ...rows]);
}
