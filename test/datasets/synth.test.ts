import { existsSync, readdirSync, readFileSync } from 'node:fs';
import sharp from 'sharp';
import { beforeAll, describe, expect, it } from 'vitest';
import { PAGE_KINDS, synthesizePage, type SyntheticPage } from '../../src/datasets/synth/page.js';
import { writeSyntheticPages } from '../../src/datasets/synth/write.js';
import type { Raster } from '../../src/documents/page.js';
import { areaOf, overlapOf, type Box } from '../../src/geometry/box.js';
import { UsageError } from '../../src/system/errors.js';
import { scratchFolder } from '../scratch.js';

const scratch = scratchFolder();

function contains(outer: Box, inner: Box): boolean {
  return (
    inner[0] >= outer[0] && inner[1] >= outer[1] && inner[2] <= outer[2] && inner[3] <= outer[3]
  );
}

/** Lightest less darkest, which finds white words on dark bands too. */
function contrastIn({ data, width, channels }: Raster, [x1, y1, x2, y2]: Box): number {
  let [darkest, lightest] = [255, 0];
  for (let y = Math.floor(y1); y < y2; y++) {
    for (let x = Math.floor(x1); x < x2; x++) {
      darkest = Math.min(darkest, data[(y * width + x) * channels]);
      lightest = Math.max(lightest, data[(y * width + x) * channels]);
    }
  }
  return lightest - darkest;
}

describe.each(PAGE_KINDS)('synthetic pages of the kind %s', (kind) => {
  const pages: SyntheticPage[] = [];
  beforeAll(async () => {
    for (let index = 0; index < 8; index++)
      pages.push(await synthesizePage(1, index, { kinds: [kind] }));
  });

  it('have boxes with area, inside the page', () => {
    for (const { raster, regions, words } of pages) {
      const page: Box = [0, 0, raster.width, raster.height];
      expect(Math.max(raster.width, raster.height)).toBe(1000);
      expect(regions.length).toBeGreaterThan(0);
      expect(
        [...regions, ...words].filter(({ box }) => !(areaOf(box) > 0 && contains(page, box))),
      ).toEqual([]);
    }
  });

  it('have regions that do not overlap', () => {
    for (const { regions } of pages) {
      expect(
        regions.filter((a) => regions.some((b) => a !== b && overlapOf(a.box, b.box) > 0)),
      ).toEqual([]);
    }
  });

  it('have ink under their words', () => {
    for (const { raster, words } of pages) {
      const blank = words.filter(({ box }) => contrastIn(raster, box) < 30);
      expect(blank.length).toBeLessThanOrEqual(words.length / 200);
    }
  });

  it('have cells in tables only, each inside its table and in a place of its own', () => {
    for (const { label, box, cells = [] } of pages.flatMap(({ regions }) => regions)) {
      expect(cells.length > 0).toBe(label === 'table');
      expect(cells.filter((cell) => !contains(box, cell.box))).toEqual([]);
      expect(new Set(cells.map(({ row, column }) => `${row},${column}`)).size).toBe(cells.length);
    }
  });
});

describe('synthesizePage', () => {
  it('depends only on its arguments', async () => {
    const draw = async (seed: number, index: number) => {
      const { raster, regions, words } = await synthesizePage(seed, index, { longSide: 400 });
      return JSON.stringify([Buffer.from(raster.data).toString('base64'), regions, words]);
    };
    const first = await Promise.all([0, 1, 2, 3].map((index) => draw(5, index)));
    for (const index of [3, 2, 1, 0]) expect((await draw(5, index)) === first[index]).toBe(true);
    expect(new Set([...first, await draw(6, 0)]).size).toBe(5);
  });
});

describe('writeSyntheticPages', () => {
  it('writes images, COCO regions and FUNSD words', async () => {
    const out = scratch('set');
    const done: number[] = [];
    await writeSyntheticPages(out, {
      pages: 4,
      seed: 2,
      kinds: ['report'],
      onProgress: (progress) => done.push(progress.done),
    });
    expect(done).toEqual([1, 2, 3, 4]);
    expect(readdirSync(out).sort()).toEqual(['annotations.json', 'images', 'words']);

    const coco = JSON.parse(readFileSync(`${out}/annotations.json`, 'utf8'));
    expect(coco.info.description).toMatch(/made up/);
    expect(coco.categories.map(({ name }) => name)).toEqual([
      'text',
      'title',
      'list',
      'table',
      'figure',
    ]);
    expect(coco.images).toHaveLength(4);
    expect(new Set(coco.annotations.map(({ id }) => id)).size).toBe(coco.annotations.length);
    for (const { id, file_name: file, width, height } of coco.images) {
      const { regions, words } = await synthesizePage(2, id - 1, { kinds: ['report'] });
      expect(file).toMatch(new RegExp(`^images/00000${id}\\.(jpg|png)$`));
      expect(await sharp(`${out}/${file}`).metadata()).toMatchObject({ width, height });
      const written = coco.annotations.filter(({ image_id }) => image_id === id);
      expect(
        written.map(({ category_id, bbox, cells }) => [
          coco.categories[category_id - 1].name,
          bbox[0],
          cells,
        ]),
      ).toEqual(regions.map(({ label, box, cells }) => [label, box[0], cells]));
      const { form } = JSON.parse(readFileSync(`${out}/words/00000${id}.json`, 'utf8'));
      expect(form[0].words.map(({ text }) => text)).toEqual(words.map(({ text }) => text));
    }
  });

  it('refuses a folder that is not empty', async () => {
    const options = { pages: 1, seed: 0, longSide: 200 };
    await writeSyntheticPages(scratch('used'), options);
    await expect(writeSyntheticPages(scratch('used'), options)).rejects.toThrow(/not empty/);
  });

  it.each([{ pages: 0 }, { kinds: [] }, { kinds: ['poster'] }, { longSide: 5 }])(
    'refuses %o before it makes the folder',
    async (bad) => {
      await expect(
        writeSyntheticPages(scratch('bad'), { pages: 1, seed: 0, ...bad }),
      ).rejects.toThrow(UsageError);
      expect(existsSync(scratch('bad'))).toBe(false);
    },
  );
});
