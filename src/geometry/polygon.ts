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
