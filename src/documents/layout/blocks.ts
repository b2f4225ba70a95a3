import type { BoxIndex } from '../../geometry/box-index.js';
import { type Box, unionOf } from '../../geometry/box.js';
import { boundsOf, gapX, grow, heightOf, medianOf, middleY, type Placed } from './measures.js';
import { areStacked, scaleOf, type Spacing } from './spacing.js';

/** In word heights: a gap that parts a line on its own, such as a running head from its number. */
const FAR = 3;

/** Groups the lines of one column into paragraphs, none of which reaches across a region. */
export function blocksOf<T extends Placed>(
  lines: readonly T[][],
  regions: BoxIndex,
  spacing: Spacing,
): T[][][] {
  const crossesRegion = (...boxes: Box[]): boolean => {
    const regionsAt = (box: Box): number[] =>
      regions.touching(grow(box, 0, -spacing.wordHeight / 3));
    const touchedAnyway = new Set(boxes.flatMap(regionsAt));
    return regionsAt(unionOf(boxes)).some((region) => !touchedAnyway.has(region));
  };
  const blocks: { lines: T[][]; box: Box }[] = [];
  let previous: Box | undefined;
  for (const line of lines.flatMap((whole) => splitLine(whole, crossesRegion))) {
    const [box, block] = [lineBoxOf(line), blocks.at(-1)];
    if (block && previous && continues(previous, box, spacing) && !crossesRegion(block.box, box)) {
      block.lines.push(line);
      block.box = unionOf([block.box, box]);
    } else blocks.push({ lines: [line], box });
    previous = box;
  }
  const areFar = (a: Box, b: Box): boolean =>
    gapX(a, b) > FAR * scaleOf(heightOf(a), spacing) * spacing.wordHeight;
  return blocks.flatMap(({ lines: own }) =>
    own.length > 1 ? [own] : splitLine(own[0], areFar).map((part) => [part]),
  );
}

function splitLine<T extends Placed>(line: T[], breaks: (a: Box, b: Box) => boolean): T[][] {
  const parts: T[][] = [];
  line.forEach((word, at) => {
    if (at === 0 || breaks(line[at - 1].box, word.box)) parts.push([]);
    parts[parts.length - 1].push(word);
  });
  return parts;
}

/** As high as the line's usual word, whatever is raised or lowered in it. */
function lineBoxOf(line: readonly Placed[]): Box {
  const [left, , right] = boundsOf(line);
  const middle = medianOf(line.map(({ box }) => middleY(box)));
  const height = medianOf(line.map(({ box }) => heightOf(box)));
  return grow([left, middle, right, middle], 0, height / 2);
}

/** An indented line after one that ended early starts a paragraph. */
function continues(above: Box, line: Box, spacing: Spacing): boolean {
  const indent = 0.6 * spacing.wordHeight;
  const startsParagraph = line[0] - above[0] > indent && line[2] - above[2] > 3 * indent;
  return areStacked(above, line, spacing) && !startsParagraph;
}
