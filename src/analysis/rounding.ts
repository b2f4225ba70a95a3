import type { Box } from '../geometry/box.js';
import type { Polygon } from '../geometry/polygon.js';

export const roundedLength = (length: number): number => Math.round(length * 100) / 100;

/** A part of a result with its lengths to two decimals, and its score to six. */
export function rounded<T extends { score?: number; box?: Box; polygons?: Polygon[] }>(part: T): T {
  const { score, box, polygons } = part;
  return {
    ...part,
    ...(score !== undefined && { score: Number(score.toFixed(6)) }),
    ...(box && { box: box.map(roundedLength) }),
    ...(polygons && {
      polygons: polygons.map((corners) => corners.map((corner) => corner.map(roundedLength))),
    }),
  };
}
