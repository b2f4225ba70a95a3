import { mkdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import sharp from 'sharp';
import { Random } from '../src/tensor/random.js';

export const TINY_MODEL = join(import.meta.dirname, 'fixtures/dit/beit');

/** Where the ink is on each kind of made-up page. */
const INK = { top: (x, y) => y < 20, left: (x) => x < 20, middle: (x, y) => y > 24 && y < 40 };

export async function writePage(path, kind, seed = 0) {
  const random = new Random(kind, seed);
  const data = Uint8Array.from(
    { length: 64 * 64 },
    (_, i) => (INK[kind](i % 64, i >> 6) ? 0 : 200) + random.integer(50),
  );
  mkdirSync(dirname(path), { recursive: true });
  await sharp(data, { raw: { width: 64, height: 64, channels: 1 } })
    .png()
    .toFile(path);
}

/** A folder for each of three classes that a tiny model can learn. */
export async function writeClassFolders(root, pagesEach, firstSeed = 0) {
  for (const kind of Object.keys(INK)) {
    for (let i = 0; i < pagesEach; i++)
      await writePage(join(root, kind, `${i}.png`), kind, firstSeed + i);
  }
  return root;
}
