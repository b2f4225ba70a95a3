import { BoxIndex } from '../geometry/box-index.js';
import { areaOf, type Box, unionOf } from '../geometry/box.js';
import { clipPolygon, cornersOf, type Polygon, polygonArea } from '../geometry/polygon.js';
import type { ClassPage, Truth } from './judged-page.js';
import { countFirstMatches, type MatchCounts, pooledScores } from './matching.js';

const LEAST_SCORE = 0.7;
/** Each is also the weight of its F1. */
export const IOU_THRESHOLDS = [0.6, 0.7, 0.8, 0.9];

/** One page's counts by the rule of ICDAR 2019's cTDaR, at each IoU threshold. */
export function ctdarCounts({ truths, found }: ClassPage): MatchCounts[] {
  const boxes = found.filter(({ score }) => score >= LEAST_SCORE).map(({ box }) => truncate(box));
  const index = new BoxIndex(boxes);
  const overlaps = truths.map(quadrilateralOf).map((corners) => {
    const near = index.touching(unionOf(corners.map(([x, y]) => [x, y, x, y])));
    return near.map((detection) => ({ detection, iou: polygonIou(corners, boxes[detection]) }));
  });
  return IOU_THRESHOLDS.map((threshold) => {
    const candidates = overlaps.map((near) =>
      near.filter(({ iou }) => iou >= threshold).map(({ detection }) => detection),
    );
    const matches = countFirstMatches(candidates);
    return { matches, detections: boxes.length, truths: truths.length };
  });
}

/** Pools what `ctdarCounts` gave for any number of pages and classes. */
export function weightedF1Of(counts: readonly (readonly MatchCounts[])[]): number {
  let [sum, weights] = [0, 0];
  IOU_THRESHOLDS.forEach((threshold, at) => {
    sum += threshold * pooledScores(counts.map((page) => page[at])).f1;
    weights += threshold;
  });
  return sum / weights;
}

/** The competition truncates the width and the height, not the far corner. */
function truncate([x1, y1, x2, y2]: Box): Box {
  const [x, y] = [Math.trunc(x1), Math.trunc(y1)];
  return [x, y, x + Math.trunc(x2 - x1), y + Math.trunc(y2 - y1)];
}

/** A finer outline, such as a paragraph's, is one that no box could match: its box stands in. */
function quadrilateralOf({ box, polygons }: Truth): Polygon {
  return polygons?.length === 1 && polygons[0].length === 4 ? polygons[0] : cornersOf(box);
}

function polygonIou(polygon: Polygon, box: Box): number {
  const shared = polygonArea(clipPolygon(polygon, box));
  return shared === 0 ? 0 : shared / (polygonArea(polygon) + areaOf(box) - shared);
}
