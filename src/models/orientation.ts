import { toGrey } from '../documents/grey.js';
import type { Raster } from '../documents/page.js';
import { cropRaster } from '../documents/resample.js';
import { Conv2d, Linear } from '../nn/layers.js';
import { Module } from '../nn/module.js';
import { floats, type FloatArray } from '../tensor/array.js';
import { relu } from '../tensor/ops/activation.js';
import { product } from '../tensor/shape.js';
import type { Tensor } from '../tensor/tensor.js';

/** The side of a snippet: three or four lines of print, on a page 1,000 pixels long. */
export const SNIPPET = 48;

/** Tells from a few snippets of a page's print which way is up. */
export class OrientationNet extends Module {
  readonly convolutions = [
    new Conv2d(1, 16, 4, { stride: 2, padding: 1 }),
    new Conv2d(16, 32, 3, { stride: 2, padding: 1 }),
    new Conv2d(32, 48, 3, { padding: 1 }),
    new Conv2d(48, 64, 3, { stride: 2, padding: 1 }),
  ];
  readonly head = new Linear(64, 4);

  /** snippets: [pages, snippets, side, side]. Returns logits of the turns to upright: [pages, 4] */
  forward(snippets: Tensor): Tensor {
    const [pages, count] = snippets.shape;
    const images = snippets.reshape([product([pages, count]), 1, SNIPPET, SNIPPET]);
    const maps = this.convolutions.reduce((x, layer) => relu(layer.forward(x)), images);
    return this.head.forward(maps.mean([2, 3]).reshape([pages, count, 64]).mean([1]));
  }
}

/** Letters have edges both ways; rules, borders and blank paper do not. */
function edgeStrength({ width, data }: Raster, left: number, top: number): number {
  let across = 0;
  let down = 0;
  for (let y = top; y < top + SNIPPET - 1; y += 3) {
    for (let at = y * width + left, end = at + SNIPPET - 1; at < end; at += 3) {
      across += Math.abs(data[at] - data[at + 1]);
      down += Math.abs(data[at] - data[at + width]);
    }
  }
  return Math.min(across, down);
}

const FAINTEST_PRINT = 400;

/** Up to `most` grey squares that hold print, spread over the page. */
export function findSnippets(page: Raster, most: number): Raster[] {
  const grey = toGrey(page);
  const cells: { left: number; top: number; strength: number }[] = [];
  for (let top = 0; top + SNIPPET <= grey.height; top += SNIPPET) {
    for (let left = 0; left + SNIPPET <= grey.width; left += SNIPPET) {
      const strength = edgeStrength(grey, left, top);
      if (strength > FAINTEST_PRINT) cells.push({ left, top, strength });
    }
  }
  // The strongest cells are often halftones, so every cell of the stronger half has a chance.
  const kept = Math.max(most, Math.ceil(cells.length / 2));
  const strong = cells.sort((a, b) => b.strength - a.strength).slice(0, kept);
  const count = Math.min(most, strong.length);
  return Array.from({ length: count }, (_, i) => {
    const { left, top } = strong[Math.floor((i * strong.length) / count)];
    return cropRaster(grey, [left, top, left + SNIPPET, top + SNIPPET]);
  });
}

/** Where a snippet's first pixel goes, and the steps along a row and a column, for each turn. */
const TURNED = [
  [0, 1, SNIPPET],
  [SNIPPET - 1, SNIPPET, -1],
  [SNIPPET * SNIPPET - 1, -1, -SNIPPET],
  [SNIPPET * (SNIPPET - 1), -SNIPPET, 1],
];

/** The network's input: each page's snippets turned clockwise, at zero mean and unit spread. */
export function snippetPixels(pages: readonly { snippets: Raster[]; turns: number }[]): FloatArray {
  const pixels = floats([pages.length, pages[0].snippets.length, SNIPPET, SNIPPET]);
  let origin = 0;
  for (const { snippets, turns } of pages) {
    const [first, alongRow, alongColumn] = TURNED[turns];
    for (const { data } of snippets) {
      let sum = 0;
      let squares = 0;
      for (let i = 0; i < data.length; i++) {
        sum += data[i];
        squares += data[i] * data[i];
      }
      const mean = sum / data.length;
      const gain = 1 / Math.sqrt(squares / data.length - mean * mean + 25);
      for (let y = 0; y < SNIPPET; y++) {
        const row = origin + first + y * alongColumn;
        for (let x = 0; x < SNIPPET; x++) {
          pixels.data[row + x * alongRow] = (mean - data[y * SNIPPET + x]) * gain;
        }
      }
      origin += data.length;
    }
  }
  return pixels;
}
