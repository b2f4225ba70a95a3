import { areaOf, type Box } from './box.js';
import {
  containsPoint,
  cornersOf,
  type Point,
  type Polygon,
  polygonArea,
  signedAreaOf,
  simplifyPolygon,
} from './polygon.js';

const LEVEL = 0.5;
/** How far dropping a corner may move an outline, in mask cells. */
const TOLERANCE = 0.05;

/** A piece of outline: it starts at `point`, and ends on the grid edge `next`. */
interface Step {
  point: Point;
  next: number;
}

/**
 * The outer outlines, largest first, of where a mask is 0.5 or more. The mask is `side` by `side`
 * probabilities that span `box`, and is read bilinearly, with zeros around it.
 */
export function outlineOfMask(mask: Float32Array, side: number, box: Box): Polygon[] {
  if (!(areaOf(box) > 0)) return [];
  const rings = ringsOf(marchSquares(mask, side)).filter((ring) => signedAreaOf(ring) > 0);
  const isInHole = (ring: Polygon): boolean =>
    rings.some((other) => polygonArea(other) > polygonArea(ring) && containsPoint(other, ring[0]));
  const place = (value: number, from: number, to: number): number =>
    Math.min(to, Math.max(from, from + ((value + 0.5) / side) * (to - from)));
  return rings
    .filter((ring) => !isInHole(ring))
    .map((ring) => simplifyPolygon(ring, TOLERANCE))
    .filter((ring) => ring.length >= 3)
    .sort((a, b) => polygonArea(b) - polygonArea(a))
    .map((ring) => ring.map(([x, y]) => [place(x, box[0], box[2]), place(y, box[1], box[3])]));
}

/** Steps by the grid edge they start on. They run clockwise around what is set. */
function marchSquares(mask: Float32Array, side: number): Map<number, Step> {
  const heightAt = ([x, y]: Point): number =>
    (x >= 0 && y >= 0 && x < side && y < side ? mask[y * side + x] || 0 : 0) - LEVEL;
  // An edge is named by its middle, so the two squares that share it agree.
  const edgeOf = (a: Point, b: Point): number => (a[1] + b[1]) * 4 * (side + 1) + a[0] + b[0];
  const steps = new Map<number, Step>();
  for (let y = -1; y < side; y++) {
    for (let x = -1; x < side; x++) {
      const corners = cornersOf([x, y, x + 1, y + 1]);
      const heights = corners.map(heightAt);
      for (let edge = 0; edge < 4; edge++) {
        const after = (edge + 1) % 4;
        if (heights[edge] < 0 || heights[after] >= 0) continue;
        const [from, to] = [corners[edge], corners[after]];
        const share = heights[edge] / (heights[edge] - heights[after]);
        const end = endOfStep(heights, edge);
        steps.set(edgeOf(from, to), {
          point: [from[0] + share * (to[0] - from[0]), from[1] + share * (to[1] - from[1])],
          next: edgeOf(corners[end], corners[(end + 1) % 4]),
        });
      }
    }
  }
  return steps;
}

/** The edge by which an outline leaves a square. Edge n runs from corner n to corner n + 1. */
function endOfStep(heights: number[], edge: number): number {
  const [set, unset, opposite, last] = [0, 1, 2, 3].map((turn) => heights[(edge + turn) % 4]);
  if (last >= 0) return (edge + (opposite >= 0 ? 1 : 2)) % 4;
  // Two corners set on a diagonal are joined if the bilinear surface's saddle is set too.
  const isJoined = opposite >= 0 && set * opposite >= unset * last;
  return (edge + (isJoined ? 1 : 3)) % 4;
}

/** Uses up `steps`. */
function ringsOf(steps: Map<number, Step>): Polygon[] {
  const rings: Polygon[] = [];
  for (let edge of steps.keys()) {
    const ring: Polygon = [];
    for (let step = steps.get(edge); step; step = steps.get(edge)) {
      ring.push(step.point);
      steps.delete(edge);
      edge = step.next;
    }
    rings.push(ring);
  }
  return rings;
}
