// Where a table has writing. Ink is told by steps in brightness along a row of pixels, which finds
// light letters on a dark ground too, and neither shading nor level rules.
import { type Box, clipBox } from '../../geometry/box.js';
import { grow, heightOf } from '../layout/measures.js';
import type { Raster } from '../page.js';
import type { Edges } from './rules.js';

/** In grey levels. JPEG's ripples around letters are mostly fainter. */
const LEAST_CONTRAST = 34;
const [INK, RULE] = [1, 2];

/** Inked pixels of one row, with no wide gap among them. `patch` leads to the first of its patch. */
interface Run {
  y: number;
  start: number;
  end: number;
  patch?: Run;
}

/** The boxes of patches of ink, each about a word or a dot. `size` is the height of the text. */
export function inkOf(grey: Raster, edges: Edges, size: number): Box[] {
  const mask = maskOf(grey, edges);
  const patches = new Map<Run, Run[]>();
  for (const run of linkedRuns(mask, Math.max(2, 0.3 * size))) {
    const first = firstOf(run);
    const patch = patches.get(first);
    if (patch) patch.push(run);
    else patches.set(first, [run]);
  }
  return [...patches.values()]
    .flatMap((runs) => splitLines(runs, size))
    .flatMap((runs) => splitLeader(runs, size));
}

function maskOf({ width, height, data: grey }: Raster, { across, down }: Edges): Raster {
  const data = new Uint8Array(width * height);
  for (let at = 1; at < data.length; at++) {
    if (Math.abs(grey[at] - grey[at - 1]) >= LEAST_CONTRAST) data[at] = INK;
  }
  const paint = (box: Box, value: number): void => {
    const [x1, y1, x2, y2] = clipBox(box, { width, height });
    for (let y = y1; y < y2; y++) data.fill(value, y * width + x1, y * width + x2);
  };
  for (const edge of across) paint(grow(edge, 2, 1), 0);
  for (const [x, y1, , y2] of down) paint([x - 1, y1 - 2, x + 2, y2 + 2], RULE);
  return { width, height, channels: 1, data };
}

function firstOf(run: Run): Run {
  let first = run;
  while (first.patch) first = first.patch;
  if (first !== run) run.patch = first;
  return first;
}

/** From the top. Runs that touch share a patch. */
function linkedRuns({ width, height, data }: Raster, widestGap: number): Run[] {
  const runs: Run[] = [];
  for (let y = 0, above = 0; y < height; y++) {
    const rowStart = runs.length;
    let open: Run | undefined;
    for (let x = 1, at = y * width + 1; x < width; x++, at++) {
      if (data[at] === 0) continue;
      if (data[at] === RULE) open = undefined;
      else if (open && x - open.end <= widestGap) open.end = x;
      else runs.push((open = { y, start: x, end: x, patch: undefined }));
    }
    for (let below = rowStart; above < rowStart && below < runs.length;) {
      const [upper, lower] = [runs[above], runs[below]];
      if (upper.start <= lower.end + 1 && lower.start <= upper.end + 1) {
        const [kept, joined] = [firstOf(upper), firstOf(lower)];
        if (kept !== joined) joined.patch = kept;
      }
      if (upper.end < lower.end) above++;
      else below++;
    }
    above = rowStart;
  }
  return runs;
}

function boxOf(runs: readonly Run[]): Box {
  const box: Box = [Infinity, runs[0].y, 0, runs[runs.length - 1].y + 1];
  for (const { start, end } of runs) {
    box[0] = Math.min(box[0], start);
    box[2] = Math.max(box[2], end);
  }
  return box;
}

/** Parts lines that touch, at the rows where little joins them. */
function splitLines(runs: Run[], size: number): Run[][] {
  const top = runs[0].y;
  const height = runs[runs.length - 1].y + 1 - top;
  if (height < 1.7 * size) return [runs];
  const inked = new Float32Array(height);
  for (const { y, start, end } of runs) inked[y - top] += end - start + 1;
  const [least, most] = [Math.ceil(0.7 * size), Math.ceil(1.7 * size)];
  const lines: Run[][] = [];
  for (let from = 0, next = 0; from < height;) {
    const rows = inked.subarray(from + least, Math.min(from + most, height - least + 1));
    const to =
      rows.length > 0 && height - from >= most
        ? from + least + rows.indexOf(Math.min(...rows))
        : height;
    const first = next;
    while (next < runs.length && runs[next].y < top + to) next++;
    lines.push(runs.slice(first, next));
    from = to;
  }
  return lines;
}

/** Parts a word from the close dots that lead on from it. */
function splitLeader(runs: Run[], size: number): Box[] {
  const box = boxOf(runs);
  const [left, top, right, bottom] = box;
  if (heightOf(box) < 0.6 * size) return [box];
  const end = runs.reduce(
    (most, run) => (run.y < top + 0.4 * size ? Math.max(most, run.end) : most),
    left,
  );
  const tail = runs.filter((run) => run.end > end + 2 * size);
  if (tail.length === 0 || heightOf(boxOf(tail)) > 0.35 * size) return [box];
  return [
    [left, top, end + size / 2, bottom],
    [end + size, tail[0].y, right, boxOf(tail)[3]],
  ];
}
