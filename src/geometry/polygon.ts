import type { Box } from './box.js';

export type Point = [x: number, y: number];

/** The corners of a closed outline, in order. */
export type Polygon = Point[];

export function cornersOf([x1, y1, x2, y2]: Box): Polygon {
  return [
    [x1, y1],
    [x2, y1],
    [x2, y2],
    [x1, y2],
  ];
}

/** Positive if the corners run clockwise on a page, whose y points down. */
export function signedAreaOf(polygon: Polygon): number {
  let twice = 0;
  polygon.forEach(([x, y], index) => {
    const [nextX, nextY] = polygon[(index + 1) % polygon.length];
    twice += x * nextY - nextX * y;
  });
  return twice / 2;
}

export function polygonArea(polygon: Polygon): number {
  return Math.abs(signedAreaOf(polygon));
}

/**
 * The part of a polygon inside a box (Sutherland-Hodgman); empty if there is none. A concave
 * polygon that falls into pieces stays one outline, joined along the box's edge.
 */
export function clipPolygon(polygon: Polygon, [x1, y1, x2, y2]: Box): Polygon {
  const across = cut(cut(polygon, 0, x1, 1), 0, x2, -1);
  return cut(cut(across, 1, y1, 1), 1, y2, -1);
}

/** Keeps what lies on one `side` of the line where the coordinate `axis` equals `limit`. */
function cut(polygon: Polygon, axis: 0 | 1, limit: number, side: 1 | -1): Polygon {
  const kept: Polygon = [];
  polygon.forEach((from, index) => {
    const to = polygon[(index + 1) % polygon.length];
    const fromDepth = side * (from[axis] - limit);
    const toDepth = side * (to[axis] - limit);
    if (fromDepth >= 0) kept.push([...from]);
    if (fromDepth * toDepth < 0) {
      const share = fromDepth / (fromDepth - toDepth);
      const along = from[1 - axis] + share * (to[1 - axis] - from[1 - axis]);
      kept.push(axis === 0 ? [limit, along] : [along, limit]);
    }
  });
  return kept;
}

/** By the even-odd rule. */
export function containsPoint(polygon: Polygon, [x, y]: Point): boolean {
  let isInside = false;
  polygon.forEach(([x1, y1], index) => {
    const [x2, y2] = polygon[(index + 1) % polygon.length];
    if (y1 > y !== y2 > y && x < x1 + ((y - y1) * (x2 - x1)) / (y2 - y1)) isInside = !isInside;
  });
  return isInside;
}

/** Drops corners while the outline moves by no more than `tolerance` (Douglas-Peucker). */
export function simplifyPolygon(polygon: Polygon, tolerance: number): Polygon {
  if (polygon.length === 0) return [];
  // The first corner is always kept, so begin at an extreme one, which is no mere point on a side.
  const reach = polygon.map(([x, y]) => x + y);
  const first = reach.indexOf(reach.reduce((a, b) => Math.min(a, b)));
  return simplifyPath([...polygon.slice(first), ...polygon.slice(0, first + 1)], tolerance);
}

/** Leaves out the last point, with which the next path begins. */
function simplifyPath(path: Point[], tolerance: number): Point[] {
  let [farthest, distance] = [0, tolerance];
  for (let at = 1; at < path.length - 1; at++) {
    const own = distanceToSegment(path[at], path[0], path[path.length - 1]);
    if (own > distance) [farthest, distance] = [at, own];
  }
  if (farthest === 0) return [path[0]];
  const halves = [path.slice(0, farthest + 1), path.slice(farthest)];
  return halves.flatMap((half) => simplifyPath(half, tolerance));
}

function distanceToSegment([x, y]: Point, [x1, y1]: Point, [x2, y2]: Point): number {
  const [dx, dy] = [x2 - x1, y2 - y1];
  const along = ((x - x1) * dx + (y - y1) * dy) / (dx * dx + dy * dy || 1);
  const share = Math.min(1, Math.max(0, along));
  return Math.hypot(x - x1 - share * dx, y - y1 - share * dy);
}
