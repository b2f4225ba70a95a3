import type { Box } from '../geometry/box.js';
import { toGrey } from './grey.js';
import type { Raster } from './page.js';

/** How far from the paper's grey a pixel must be. Pale bands and rules count, and JPEG's ripples do not. */
const CONTRAST = Number(process.env.C ?? 30);
/** How far an edge may move to meet the ink, as a share of the page's longer side. */
const REACH = Number(process.env.R ?? 0.012);
/** The blank that ends an object: wider than a space across, and any at all down. */
const GAPS = [Number(process.env.G ?? 0.006), 0];
const MARGIN = Number(process.env.M ?? 0.001);

/** Where a page is marked. */
export class Ink {
  private readonly raster: Raster;
  private readonly paper: number;

  constructor(page: Raster) {
    this.raster = toGrey(page);
    const counts = new Uint32Array(256);
    for (let at = 0; at < this.raster.data.length; at += 7) counts[this.raster.data[at]]++;
    this.paper = counts.indexOf(Math.max(...counts));
  }

  /** `box`, with each edge moved to the nearest place where the ink ends, if one is near. */
  tighten(box: Box): Box {
    const tight: Box = [...box];
    for (const edge of [1, 3, 0, 2]) tight[edge] = this.endOfInk(tight, edge);
    return tight[0] < tight[2] && tight[1] < tight[3] ? tight : box;
  }

  /** `edge` is an index into the box. */
  private endOfInk(box: Box, edge: number): number {
    const { width, height } = this.raster;
    const [axis, outwards, side] = [edge % 2, edge < 2 ? -1 : 1, Math.max(width, height)];
    const length = box[axis + 2] - box[axis];
    const [reach, gap] = [
      Math.min(REACH * side, length / 2),
      Math.max(1, Math.round(GAPS[axis] * side)),
    ];
    const last = Math.round(box[edge]) - Number(outwards > 0);
    const isMarked = (offset: number): boolean => this.crosses(box, axis, last + outwards * offset);
    const endsAt = (offset: number): boolean => {
      if (!isMarked(offset)) return false;
      for (let beyond = 1; beyond <= gap; beyond++) if (isMarked(offset + beyond)) return false;
      return true;
    };
    for (let distance = 0; distance <= reach; distance++) {
      const offset = [distance, -distance].find(endsAt);
      if (offset === undefined) continue;
      const end = last + outwards * (offset + MARGIN * side) + Number(outwards > 0);
      return Math.min(Math.max(end, 0), axis === 0 ? width : height);
    }
    return box[edge];
  }

  /** Whether the column (axis 0) or the row (axis 1) `line` is marked where it passes `box`. */
  private crosses(box: Box, axis: number, line: number): boolean {
    const { width, height, data } = this.raster;
    if (line < 0 || line >= (axis === 0 ? width : height)) return false;
    const [first, step] = axis === 0 ? [line, width] : [line * width, 1];
    for (let at = Math.ceil(box[1 - axis]); at < Math.floor(box[3 - axis]); at++) {
      if (Math.abs(data[first + at * step] - this.paper) > CONTRAST) return true;
    }
    return false;
  }
}
