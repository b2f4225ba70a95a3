import { areaOf, type Box, type Size } from '../../geometry/box.js';
import { stridesOf, type DetectorArchitecture } from './architecture.js';

/** Overlaps that differ by less are a tie. */
const ROUNDING = 1e-9;

/** For each anchor, in the order of level, row, column and shape. */
export interface AnchorMatches {
  /** Its largest intersection over union with an object, and that object's index. */
  overlaps: Float64Array;
  objects: Int32Array;
  /** 1 if it is among some object's best. */
  isAmongBest: Uint8Array;
}

interface Level {
  first: number;
  stride: number;
  rows: number;
  columns: number;
  shapes: readonly [number, number][];
}

function levelsOf({ width, height }: Size, architecture: DetectorArchitecture): [Level[], number] {
  let count = 0;
  const levels = stridesOf(architecture).map((stride, level) => {
    const [rows, columns] = [Math.ceil(height / stride), Math.ceil(width / stride)];
    const shapes = architecture.anchors[level];
    const first = count;
    count += rows * columns * shapes.length;
    return { first, stride, rows, columns, shapes };
  });
  return [levels, count];
}

/** Visits only the anchors that touch `box`, so that a page of words costs no more than its words. */
function visitOverlaps(
  box: Box,
  levels: Level[],
  visit: (anchor: number, overlap: number) => void,
): void {
  const [x1, y1, x2, y2] = box;
  const area = areaOf(box);
  for (const { first, stride, rows, columns, shapes } of levels) {
    shapes.forEach(([width, height], shape) => {
      const left = Math.max(0, Math.floor((x1 - width / 2) / stride) + 1);
      const top = Math.max(0, Math.floor((y1 - height / 2) / stride) + 1);
      for (let row = top; row < rows && row * stride - height / 2 < y2; row++) {
        const down =
          Math.min(y2, row * stride + height / 2) - Math.max(y1, row * stride - height / 2);
        for (let column = left; column < columns && column * stride - width / 2 < x2; column++) {
          const across =
            Math.min(x2, column * stride + width / 2) - Math.max(x1, column * stride - width / 2);
          const shared = down * across;
          visit(
            first + (row * columns + column) * shapes.length + shape,
            shared / (area + width * height - shared),
          );
        }
      }
    });
  }
}

/** An anchor is among an object's best if it overlaps it by at least `slack` times the very best. */
export function matchAnchors(
  boxes: readonly Box[],
  padded: Size,
  architecture: DetectorArchitecture,
  slack: number,
): AnchorMatches {
  const [levels, count] = levelsOf(padded, architecture);
  const [overlaps, objects, isAmongBest] = [
    new Float64Array(count),
    new Int32Array(count),
    new Uint8Array(count),
  ];
  boxes.forEach((box, index) => {
    let best = 0;
    const contenders: [number, number][] = [];
    visitOverlaps(box, levels, (anchor, overlap) => {
      if (overlap > overlaps[anchor]) {
        overlaps[anchor] = overlap;
        objects[anchor] = index;
      }
      if (overlap > best) best = overlap;
      if (overlap >= slack * best - ROUNDING) contenders.push([anchor, overlap]);
    });
    for (const [anchor, overlap] of contenders) {
      if (overlap >= slack * best - ROUNDING) isAmongBest[anchor] = 1;
    }
  });
  return { overlaps, objects, isAmongBest };
}
