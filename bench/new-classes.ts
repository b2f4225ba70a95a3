// A user's first detector: 50 receipts, classes that no built-in has, and no flags.
import { readdir, rm, writeFile } from 'node:fs/promises';
import { join, parse } from 'node:path';
import { stringify } from 'csv-stringify/sync';
import { z } from 'zod';
import { unionOf, type Box } from '../src/geometry/box.js';
import { evaluate } from '../src/index.js';
import { readJson, readText } from '../src/system/files.js';
import { Random } from '../src/tensor/random.js';
import { DATA, report, runCommand, workPath } from './harness.js';

const RECEIPTS = join(DATA, 'sroie');
const TRAINING_PAGES = 50;
const fieldsSchema = z.object({ company: z.string(), address: z.string(), date: z.string() });

const squeezed = (text: string): string => text.toUpperCase().replace(/[^A-Z0-9]/g, '');

/** SROIE labels values and not places, so a field's box is that of the lines which spell it. */
async function rowsOf(image: string): Promise<(string | number)[][]> {
  const { name } = parse(image);
  const fields = fieldsSchema.safeParse(await readJson(join(RECEIPTS, 'key', `${name}.json`))).data;
  if (!fields) return [];
  const lines = (await readText(join(RECEIPTS, 'box', `${name}.csv`)))
    .trim()
    .split('\n')
    .map((row) => {
      const cells = row.split(',');
      const [x1, y1, , , x2, y2] = cells.map(Number);
      return { box: [x1, y1, x2, y2] as Box, text: squeezed(cells.slice(8).join()) };
    });
  const spelling = (value: string): Box[] => {
    for (let count = 1; count <= 6; count++) {
      const runs = lines.map((_, first) => lines.slice(first, first + count));
      const found = runs.filter((run) =>
        run
          .map(({ text }) => text)
          .join('')
          .includes(squeezed(value)),
      );
      if (found.length > 0) return found.map((run) => unionOf(run.map(({ box }) => box)));
    }
    return [];
  };
  const boxes = Object.entries(fields).map(([label, value]) =>
    spelling(value).map((box) => [join(RECEIPTS, 'img', image), ...box, label]),
  );
  return boxes.every(({ length }) => length > 0) ? boxes.flat() : [];
}

export async function benchNewClasses(): Promise<void> {
  const images = new Random(0).shuffled((await readdir(join(RECEIPTS, 'img'))).sort());
  const pages = (await Promise.all(images.map(rowsOf))).filter(({ length }) => length > 0);
  const [given, others, out] = ['receipts.csv', 'other-receipts.csv', 'receipt-fields'].map(
    workPath,
  );
  await writeFile(given, stringify(pages.slice(0, TRAINING_PAGES).flat()));
  await writeFile(others, stringify(pages.slice(TRAINING_PAGES).flat()));
  await rm(out, { recursive: true, force: true });
  const { seconds, megabytes } = runCommand(['train', 'detect', given, '--out', out]);
  const scores = await evaluate(out, others);
  if (scores.map === undefined) return;
  report(
    `Training on ${TRAINING_PAGES} receipts took ${seconds.toFixed(0)} s and ${megabytes} MB. On ${scores.samples} others:`,
    [
      ['', 'objects', 'AP at 0.5', 'F1'],
      ...Object.entries(scores.classes).map(([label, { objects, ap50, f1 }]) => [
        label,
        objects,
        ap50.toFixed(3),
        f1.toFixed(3),
      ]),
      ['all', '', scores.map50.toFixed(3), scores.f1.toFixed(3)],
    ],
  );
}
