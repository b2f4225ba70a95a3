// A folder of synthetic pages: images, their regions as COCO, and their words in FUNSD's shape.
import { mkdir, readdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Raster, Word } from '../../documents/page.js';
import { toSharp } from '../../documents/raster.js';
import { unionOf, type Box } from '../../geometry/box.js';
import { writeAtomically } from '../../system/atomic-write.js';
import { causeOf, UsageError } from '../../system/errors.js';
import { mapAhead } from '../../system/pipeline.js';
import type { ProgressListener } from '../../system/progress.js';
import { Random } from '../../tensor/random.js';
import type { SyntheticRegion } from './annotate.js';
import { checkSynthesisOptions, synthesizePage, type SynthesisOptions } from './page.js';
import { between } from './prose.js';
import { REGION_LABELS } from './sheet.js';

export interface WriteOptions extends SynthesisOptions {
  pages: number;
  seed: number;
  onProgress?: ProgressListener;
}

interface WrittenPage {
  image: { id: number; file_name: string; width: number; height: number };
  regions: SyntheticRegion[];
}

/** One page is encoded while the next is drawn. */
const PAGES_AT_ONCE = 2;

async function prepareFolder(out: string): Promise<void> {
  try {
    await mkdir(out, { recursive: true });
    if ((await readdir(out)).length > 0) throw new Error('it is not empty');
    for (const name of ['images', 'words']) await mkdir(join(out, name));
  } catch (error) {
    throw new UsageError(`${out}: ${causeOf(error)}: name a new or empty folder`);
  }
}

function isTwoLevel({ channels, data }: Raster): boolean {
  if (channels !== 1) return false;
  for (let at = 0; at < data.length; at++) if (data[at] !== 0 && data[at] !== 255) return false;
  return true;
}

function funsdOf(exact: readonly Word[]): object {
  const words = exact.map(({ text, box }) => {
    const [x1, y1, x2, y2] = box.map(Math.round);
    // FUNSD's boxes are whole pixels, and rounding must not close a thin one.
    return {
      text,
      box: [
        Math.max(0, Math.min(x1, x2 - 1)),
        Math.max(0, Math.min(y1, y2 - 1)),
        Math.max(1, x2),
        Math.max(1, y2),
      ] as Box,
    };
  });
  const text = words.map((word) => word.text).join(' ');
  return {
    form: [
      {
        id: 0,
        text,
        box: unionOf(words.map(({ box }) => box)),
        label: 'other',
        linking: [],
        words,
      },
    ],
  };
}

async function writePage(out: string, index: number, options: WriteOptions): Promise<WrittenPage> {
  const { raster, regions, words } = await synthesizePage(options.seed, index, options);
  const name = String(index + 1).padStart(6, '0');
  const twoLevel = isTwoLevel(raster);
  const file = `images/${name}.${twoLevel ? 'png' : 'jpg'}`;
  const quality = between(
    new Random(options.seed, 'synth-jpeg', index),
    raster.channels === 1 ? 45 : 70,
    92,
  );
  const image = toSharp(raster);
  await (
    twoLevel ? image.png({ compressionLevel: 3 }) : image.jpeg({ quality, optimiseCoding: false })
  ).toFile(join(out, file));
  await writeFile(join(out, 'words', `${name}.json`), JSON.stringify(funsdOf(words)));
  return {
    image: { id: index + 1, file_name: file, width: raster.width, height: raster.height },
    regions,
  };
}

function annotationOf({ label, box, cells }: SyntheticRegion, id: number, imageId: number): object {
  const [width, height] = [box[2] - box[0], box[3] - box[1]].map((side) => Number(side.toFixed(1)));
  return {
    id,
    image_id: imageId,
    category_id: REGION_LABELS.indexOf(label) + 1,
    bbox: [box[0], box[1], width, height],
    area: Number((width * height).toFixed(2)),
    iscrowd: 0,
    cells,
  };
}

/** Writes the pages, and yields the COCO file in pieces, so that no page's labels are kept. */
async function* cocoPieces(out: string, options: WriteOptions): AsyncGenerator<string> {
  const { pages, seed, onProgress } = options;
  const info = {
    description: 'Synthetic pages drawn by Pagewise. All their content is made up.',
    seed,
  };
  const categories = REGION_LABELS.map((name, index) => ({ id: index + 1, name }));
  yield `{"info":${JSON.stringify(info)},\n"categories":${JSON.stringify(categories)},\n"annotations":[`;
  const images: string[] = [];
  let count = 0;
  for await (const { image, regions } of mapAhead(Array(pages).keys(), PAGES_AT_ONCE, (index) =>
    writePage(out, index, options),
  )) {
    const lines = regions.map(
      (region) =>
        `${count++ > 0 ? ',' : ''}\n${JSON.stringify(annotationOf(region, count, image.id))}`,
    );
    yield lines.join('');
    images.push(JSON.stringify(image));
    onProgress?.({ title: 'Drawing pages', done: images.length, total: pages });
  }
  yield `\n],\n"images":[\n${images.join(',\n')}\n]}\n`;
}

/** `annotations.json` appears last, so a folder that has it is complete. */
export async function writeSyntheticPages(out: string, options: WriteOptions): Promise<void> {
  if (!Number.isInteger(options.pages) || options.pages < 1) {
    throw new UsageError(`pages must be a whole number above 0, not ${options.pages}`);
  }
  checkSynthesisOptions(options);
  await prepareFolder(out);
  await writeAtomically(join(out, 'annotations.json'), cocoPieces(out, options));
}
