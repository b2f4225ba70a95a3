// A table's rules. They are found as long straight edges, so the border of a shaded cell is one too.
import { BoxIndex } from '../../geometry/box-index.js';
import type { Box } from '../../geometry/box.js';
import { clustersOf } from '../layout/clusters.js';
import { boundsOf, grow, heightOf, type Placed, widthOf } from '../layout/measures.js';
import type { Raster } from '../page.js';

/** In grey levels: the least step across a rule's edge, and the most along it. */
const LEAST_STEP = 6;
const MOST_RIPPLE = 48;
/** The pixels between the two edges of a rule, or across a rule that crosses it. */
const THICKNESS = 3;

/** 0 for x, 1 for y. */
export type Axis = 0 | 1;

/** The straight edges that make up the rules. Each is a box without thickness. */
export interface Edges {
  across: Box[];
  down: Box[];
}

/** `size` is the height of the text, which has no straight edge much longer than that. */
export function edgesOf(grey: Raster, size: number): Edges {
  const across = straightEdges(grey, 0, 1.8 * size);
  const index = new BoxIndex(across);
  const meetsRule = (x: number, y: number): boolean =>
    index.touching(grow([x, y, x, y], THICKNESS + 1, 1)).length > 0;
  // A rule no longer than a letter is high must run from one rule to another.
  const isRule = (edge: Box): boolean =>
    heightOf(edge) >= 1.8 * size || (meetsRule(edge[0], edge[1]) && meetsRule(edge[0], edge[3]));
  return { across, down: straightEdges(grey, 1, size).filter(isRule) };
}

/** Edges along `axis`. Most pixels are never read, since one in every `least` finds them all. */
function straightEdges({ width, height, data }: Raster, axis: Axis, least: number): Box[] {
  const [length, count, along, aside] =
    axis === 0 ? [width, height, 1, width] : [height, width, width, 1];
  const isSmooth = (at: number, next: number): boolean =>
    Math.abs(data[at] - data[next]) < MOST_RIPPLE;
  const goesOn = (at: number, next: number, sign: number): boolean =>
    sign * (data[next + aside] - data[next]) >= LEAST_STEP &&
    isSmooth(at, next) &&
    isSmooth(at + aside, next + aside);
  const stride = Math.max(1, Math.floor(least));
  const edges: Box[] = [];
  for (let line = 1; line < count; line++) {
    const first = (line - 1) * aside;
    for (let probe = 0; probe < length; probe += stride) {
      const step = data[first + probe * along + aside] - data[first + probe * along];
      if (Math.abs(step) < LEAST_STEP) continue;
      const sign = Math.sign(step);
      let [start, end] = [probe, probe + 1];
      while (start > 0 && goesOn(first + start * along, first + (start - 1) * along, sign)) start--;
      while (end < length && goesOn(first + (end - 1) * along, first + end * along, sign)) end++;
      if (end - start >= least)
        edges.push(axis === 0 ? [start, line, end, line] : [line, start, line, end]);
      probe = end - 1;
    }
  }
  return edges;
}

/** The rules that run one way, each made of the edges that lie along it. */
export class Rules {
  readonly boxes: Box[];
  private readonly index: BoxIndex;

  constructor(
    edges: readonly Box[],
    private readonly axis: Axis,
  ) {
    const items = edges.map((box): Placed => ({ box }));
    const reachOf = (box: Box): Box =>
      axis === 0 ? grow(box, 2 * THICKNESS, THICKNESS) : grow(box, THICKNESS, 2 * THICKNESS);
    this.boxes = clustersOf(items, items, reachOf, () => true).map(boundsOf);
    this.index = new BoxIndex(this.boxes);
  }

  touching(area: Box): Box[] {
    return this.index.touching(area).map((at) => this.boxes[at]);
  }

  /** Whether a rule runs through most of the length of `area`. */
  cut(area: Box): boolean {
    const { axis } = this;
    const length = axis === 0 ? widthOf(area) : heightOf(area);
    const shared = (rule: Box): number =>
      Math.min(rule[axis + 2], area[axis + 2]) - Math.max(rule[axis], area[axis]);
    return this.touching(area).some((rule) => shared(rule) >= 0.6 * length);
  }
}

/** The rules of a table, and the height of its text, in which every distance is measured. */
export interface Sheet {
  size: number;
  across: Rules;
  down: Rules;
}
