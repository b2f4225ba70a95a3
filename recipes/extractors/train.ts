// Trains a built-in extractor. Run it again to resume.
//   npx tsx recipes/extractors/train.ts forms <FUNSD's folder> <RVL-CDIP's folder>
//   npx tsx recipes/extractors/train.ts receipts <SROIE's folder>
import { existsSync } from 'node:fs';
import { bar } from '../../src/cli/terminal.js';
import { train, type TrainOptions } from '../../src/index.js';
import { DocFormer } from '../../src/models/docformer/encoder.js';
import { TextClassifier } from '../../src/models/docformer/networks.js';
import { startingEncoder } from '../../src/tasks/docformer/start.js';
import { jobSettingsSchema } from '../../src/tasks/job.js';
import { shareWeights, weightsOf } from '../../src/weights/assign.js';
import { writeModelFolder } from '../../src/weights/model-folder.js';
import { ship } from '../ship.js';
import { labelScans, trainTeacher } from './teacher.js';

const SOURCE = 'sentence-transformers/all-MiniLM-L6-v2';
const START = 'runs/extractor-start';
const LABELLED_SCANS = 'runs/labelled-scans';

/** MiniLM with neither the visual branch nor the spatial term: the geometry bias does their work here, sooner. */
async function writeStart(): Promise<void> {
  const { encoder, config } = await startingEncoder(
    SOURCE,
    jobSettingsSchema.parse({ vision: 'none' }),
    bar.update,
  );
  const architecture = { ...config.architecture, spatialAttention: false };
  const network = new TextClassifier(new DocFormer(architecture), 1);
  shareWeights(network.encoder, encoder);
  const untrained = { ...config, task: 'classify', architecture, labels: ['page'] };
  await writeModelFolder(START, { config: untrained, weights: weightsOf(network.initialize(0)) });
}

/** Gives the last weights, not the best, so that the documents set aside do not choose them. */
async function stage(name: string, data: string, options: TrainOptions): Promise<string> {
  const shared = { out: `runs/${name}`, resume: true, threads: 1, onProgress: bar.update };
  return `${(await train('extract', data, { ...options, ...shared })).out}/last`;
}

/** It learns first from many scans that a larger model labelled, and then from FUNSD's own labels. */
async function trainForms(funsd: string, rvlCdip: string): Promise<string> {
  await labelScans(await trainTeacher(funsd), rvlCdip, LABELLED_SCANS);
  const from = await stage('forms-1', LABELLED_SCANS, { from: START, epochs: 3 });
  return stage('forms-2', funsd, { from, epochs: 4, ocr: true });
}

const [name, data, scans] = process.argv.slice(2);
if (!existsSync(START)) await writeStart();
const trained =
  name === 'forms'
    ? await trainForms(data, scans)
    : await stage(name, data, { from: START, epochs: 4, ocr: true });
bar.stop();
await ship(trained, name);
