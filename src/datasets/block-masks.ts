// Blockwise masking (Bao et al., arXiv 2106.08254): rectangles of patches, up to a share of the grid.
import type { Random } from '../tensor/random.js';

/** Of a grid of 196 patches, 75 are hidden, in blocks of 16 or more. Other grids keep those shares. */
const [HIDDEN_SHARE, LEAST_BLOCK_SHARE] = [75 / 196, 16 / 196];
const NARROWEST = 0.3;
const ATTEMPTS = 10;

/** 1 for each hidden patch, row by row. At least one is hidden. */
export function blockMask(rows: number, columns: number, random: Random): Float32Array {
  const mask = new Float32Array(rows * columns);
  const least = LEAST_BLOCK_SHARE * mask.length;
  let left = Math.round(HIDDEN_SHARE * mask.length);
  for (let failures = 0; left > 0 && failures < ATTEMPTS; failures++) {
    const [area, ratio] = [
      random.uniform(least, left),
      random.logUniform(NARROWEST, 1 / NARROWEST),
    ];
    const [height, width] = [area * ratio, area / ratio].map((x) => Math.round(Math.sqrt(x)));
    if (height >= rows || width >= columns) continue;
    const [top, start] = [random.integer(rows - height + 1), random.integer(columns - width + 1)];
    const fresh = Array.from(
      { length: height * width },
      (_, at) => (top + Math.floor(at / width)) * columns + start + (at % width),
    ).filter((patch) => mask[patch] === 0);
    if (fresh.length === 0 || fresh.length > left) continue;
    for (const patch of fresh) mask[patch] = 1;
    left -= fresh.length;
    failures = -1;
  }
  if (!mask.includes(1)) mask[random.integer(mask.length)] = 1;
  return mask;
}
