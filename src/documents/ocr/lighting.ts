import type { Scan } from './prepare.js';

/** Wider than any stroke of ordinary type, so that each cell holds some paper. */
const CELL_INCHES = 1 / 8;
/** Anything darker is not paper, and brightening it would only raise its noise. */
const DARKEST_PAPER = 32;

/** Divides each pixel by the brightness of the paper around it. */
export function evenLighting(scan: Scan): Scan {
  const { width, height } = scan;
  const cell = Math.round(scan.dpi * CELL_INCHES);
  // The paper's level is kept at the corners of the cells, and interpolated between them.
  const columns = Math.floor(width / cell) + 2;
  const paper = new Uint8Array(columns * (Math.floor(height / cell) + 2)).fill(DARKEST_PAPER);
  const cornerOf = (x: number, y: number): number =>
    Math.floor(y / cell) * columns + Math.floor(x / cell);
  const corners = [0, 1, columns, columns + 1];
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x += cell) {
      const row = scan.data.subarray(y * width + x, y * width + Math.min(x + cell, width));
      const brightest = Math.max(...row);
      const first = cornerOf(x, y);
      for (const step of corners) paper[first + step] = Math.max(paper[first + step], brightest);
    }
  }

  const data = new Uint8Array(width * height);
  for (let y = 0, at = 0; y < height; y++) {
    const down = (y % cell) / cell;
    for (let x = 0; x < width; x++, at++) {
      const first = cornerOf(x, y);
      const left = paper[first] * (1 - down) + paper[first + columns] * down;
      const right = paper[first + 1] * (1 - down) + paper[first + columns + 1] * down;
      data[at] = (255 * scan.data[at]) / (left + ((right - left) * (x % cell)) / cell);
    }
  }
  return { ...scan, data };
}
