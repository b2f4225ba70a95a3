// The built-in models: accuracy on pages that they have not seen, time, memory and fine-tuning.
import { rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { stringify } from 'csv-stringify/sync';
import type { LabelledFile } from '../src/datasets/classes/labels.js';
import { listClasses } from '../src/datasets/classes/listing.js';
import { groupBy, setAside } from '../src/datasets/split.js';
import { openDocument } from '../src/documents/open.js';
import { toSharp } from '../src/documents/raster.js';
import { walk } from '../src/documents/walk.js';
import { oppositeTurns } from '../src/geometry/box.js';
import { Analyzer, evaluate } from '../src/index.js';
import { turnsOfPixels } from '../src/tasks/orientation.js';
import { READING_SIDE } from '../src/tasks/upright-page.js';
import { DATA, report, runCommand, secondsOf, workPath } from './harness.js';

const SCANS = join(DATA, 'rvl_cdip');

async function documentsIn(folder: string): Promise<string[]> {
  const paths = [];
  for await (const { path } of walk([join(DATA, folder)])) paths.push(path);
  return paths;
}

async function inTwoGreys(path: string): Promise<Uint8Array> {
  const page = await (await openDocument(path)).page(1);
  return toSharp(await page.render({ longSide: READING_SIDE }))
    .threshold()
    .png()
    .toBuffer();
}

export async function benchClassifier(): Promise<void> {
  const { validation } = setAside((await listClasses([SCANS])).files, 0);
  const stored = validation.map(({ path }) => path);
  const bilevel = [];
  for (const path of stored) bilevel.push(await inTwoGreys(path));
  const rows = [];
  for (const [name, precision, inputs] of [
    ['as stored, int8', 'int8', stored],
    ['in two greys, int8', 'int8', bilevel],
    ['as stored, fp32', 'fp32', stored],
  ] as const) {
    const analyzer = await Analyzer.open({ only: ['class'], precision });
    const labels: (string | undefined)[] = [];
    const seconds = await secondsOf(async () => {
      for await (const { page } of analyzer.stream(inputs)) labels.push(page?.class?.label);
    });
    await analyzer.close();
    const right = validation.filter(({ label }, index) => label === labels[index]).length;
    rows.push([
      name,
      (right / labels.length).toFixed(3),
      ((1000 * seconds) / labels.length).toFixed(1),
    ]);
  }
  report(`The built-in classifier on the ${stored.length} pages set aside`, [
    ['', 'accuracy', 'ms a page'],
    ...rows,
  ]);
}

export async function benchOrientation(): Promise<void> {
  const counts = { upright: 0, turned: 0 };
  const paths = await documentsIn('funsd/testing_data/images');
  for (const path of paths) {
    const page = await (await openDocument(path)).page(1);
    for (const turns of [0, 1, 2, 3] as const) {
      const found = await turnsOfPixels(await page.render({ longSide: READING_SIDE, turns }));
      if (found === oppositeTurns(turns)) counts[turns === 0 ? 'upright' : 'turned']++;
    }
  }
  report("Orientation on FUNSD's test forms", [
    ['upright pages left as they are', `${counts.upright} of ${paths.length}`],
    ['turned pages put upright', `${counts.turned} of ${3 * paths.length}`],
  ]);
}

export function benchManyScans(): void {
  const rows = [1, 6].map((copies) => {
    const { seconds, megabytes } = runCommand([
      'analyze',
      ...Array<string>(copies).fill(SCANS),
      '--only',
      'class',
    ]);
    return [`the folder of scans, ${copies} times`, seconds.toFixed(1), megabytes];
  });
  report('Many scans through the command', [['', 's', 'peak MB'], ...rows]);
}

/** Four classes that the built-in has no label for, and pages that it has never seen. */
export async function benchFineTuning(): Promise<void> {
  const folders = {
    receipt: 'sroie/img',
    paper: 'docbank',
    report: 'unlv_tables',
    filing: 'ctdar2019_modern/Images',
  };
  const files: LabelledFile[] = [];
  for (const [label, folder] of Object.entries(folders)) {
    files.push(...(await documentsIn(folder)).map((path) => ({ path, label })));
  }
  const rows = [...groupBy(files, ({ label }) => label).values()].flatMap((group) =>
    Array.from({ length: 60 }, (_, i) => {
      const { path, label } = group[Math.floor((i * group.length) / 60)];
      return [path, label, i % 2 === 0 ? 'train' : 'test'];
    }),
  );
  const [list, out] = [workPath('four-classes.csv'), workPath('four-classes')];
  await writeFile(list, stringify([['file', 'label', 'split'], ...rows]));
  await rm(out, { recursive: true, force: true });
  const { seconds, megabytes } = runCommand(['train', 'classify', list, '--out', out]);
  const { accuracy, samples } = await evaluate(out, list);
  report('Training four classes of 30 pages, with no flags', [
    ['s', 'peak MB', `accuracy on ${samples} other pages`],
    [seconds.toFixed(1), megabytes, Number(accuracy).toFixed(3)],
  ]);
}
