// Trains the built-in `layout`: npx tsx recipes/detectors/layout.ts <folder of the data sets>
// Run it again to resume.
import { join, resolve } from 'node:path';
import { listClasses } from '../../src/datasets/classes/listing.js';
import { writeAtomically } from '../../src/system/atomic-write.js';
import { ship } from '../ship.js';
import { runStage, synthetic } from './stage.js';

const [ctdar, unlv, docbank, rvlCdip] = [
  'ctdar2019_modern',
  'unlv_tables',
  'docbank',
  'rvl_cdip',
].map((name) => resolve(process.argv[2], name));

/** Every labelled scan has a table, which would teach that a scan is one. These are taken to have none. */
async function scansWithout(labels: string[], classes: string[]): Promise<string> {
  const files = (await listClasses([rvlCdip])).files.filter(({ label }) => classes.includes(label));
  const coco = {
    images: files.map(({ path }, id) => ({ id, file_name: path })),
    categories: labels.map((name, id) => ({ id, name })),
    annotations: [],
  };
  const path = join('runs', `without-${labels.join('-')}.json`);
  await writeAtomically(path, JSON.stringify(coco));
  return path;
}

const pages = await synthetic('runs/synthetic-layout', 6000, 1);
const letters = await scansWithout(['table', 'figure'], ['letter', 'memo']);
const clippings = await scansWithout(['table'], ['handwritten', 'news_article']);
const shared = {
  labels: ['text', 'title', 'list', 'table', 'figure'],
  judged: [ctdar, unlv, docbank],
};

const first = await runStage({
  ...shared,
  from: 'dit-layout',
  out: 'runs/layout-1',
  repeats: { [pages]: 1, [ctdar]: 3, [unlv]: 4, [docbank]: 3 },
  recipe: { batchSize: 8, learningRate: 2e-3, finalLearningRate: 3e-4 },
  steps: 1840,
  seed: 1,
});
const second = await runStage({
  ...shared,
  from: first,
  out: 'runs/layout-2',
  repeats: { [pages]: 1, [ctdar]: 3, [unlv]: 14, [docbank]: 5, [letters]: 3, [clippings]: 2 },
  recipe: { batchSize: 8, learningRate: 1.2e-3 },
  steps: 1450,
  seed: 2,
});
await ship(second, 'layout');
