// Trains the built-in `forms` or `receipts`: npx tsx recipes/extractors/train.ts forms|receipts <data>
// The data is FUNSD's folder, or SROIE's. Run it again to resume.
import { existsSync } from 'node:fs';
import { bar } from '../../src/cli/terminal.js';
import { train } from '../../src/index.js';
import { TextClassifier } from '../../src/models/docformer/networks.js';
import { startingEncoder } from '../../src/tasks/docformer/start.js';
import { jobSettingsSchema } from '../../src/tasks/job.js';
import { DocFormer } from '../../src/models/docformer/encoder.js';
import { shareWeights, weightsOf } from '../../src/weights/assign.js';
import { writeModelFolder } from '../../src/weights/model-folder.js';
import { ship } from '../ship.js';

const SOURCE = 'sentence-transformers/all-MiniLM-L6-v2';
const START = 'runs/extractor-start';
const EPOCHS: Record<string, number> = { forms: 6, receipts: 4 };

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

const [name, data] = process.argv.slice(2);
if (!existsSync(START)) await writeStart();
const settings = { from: START, epochs: EPOCHS[name], ocr: true };
const { out } = await train('extract', data, {
  ...settings,
  out: `runs/${name}`,
  resume: true,
  threads: 1,
  onProgress: bar.update,
});
bar.stop();
// The last weights ship, not the best, so that the documents set aside do not choose them.
await ship(`${out}/last`, name);
