import { gapX, gapY, grow } from '../../documents/layout/measures.js';
import { type Box, clipBox, type Size, unionOf } from '../../geometry/box.js';
import type { Passage, Sheet } from './sheet.js';
import type { Crop } from './writer.js';

const isUnread = ({ role, lines }: Passage): boolean => role !== 'figure' && lines.length === 0;

/**
 * What to show as a picture: each figure, and each run of regions without words, such as
 * handwriting or a scanned insert in a digital page. A run is keyed by its first passage.
 */
export function cropsOf({ page, passages, turns }: Sheet): Map<Passage, Crop> {
  const crops = new Map<Passage, Crop>();
  // A detector's box often cuts through the outermost strokes.
  const slack = 0.005 * Math.max(page.width, page.height);
  const taken = passages.filter((passage) => !isUnread(passage)).map(({ region }) => region.box);
  let run: Crop | undefined;
  for (const passage of passages) {
    const { box } = passage.region;
    if (passage.role === 'figure')
      crops.set(passage, { box: clipBox(grow(box, slack, slack), page), turns, isLoose: false });
    if (!isUnread(passage)) run = undefined;
    else if (run) run.box = unionOf([run.box, box]);
    else crops.set(passage, (run = { box, turns, isLoose: true }));
  }
  for (const crop of crops.values()) {
    if (crop.isLoose) crop.box = spaceAround(crop.box, taken, slack, page);
  }
  return crops;
}

/** The detector finds only parts of such an insert, so it gets all the space that is free. */
function spaceAround(box: Box, taken: readonly Box[], slack: number, page: Size): Box {
  const space: Box = [...box];
  for (const start of [1, 0]) {
    const end = start + 2;
    const inLine = taken.filter((other) => (start ? gapX : gapY)(space, other) < 0);
    const before = inLine.filter((other) => other[start] < box[start]).map((other) => other[end]);
    const after = inLine.filter((other) => other[end] > box[end]).map((other) => other[start]);
    space[start] = Math.min(box[start], Math.max(0, ...before) + slack);
    space[end] = Math.max(box[end], Math.min(start ? page.height : page.width, ...after) - slack);
  }
  return space;
}
