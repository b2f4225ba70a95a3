import { BoxIndex } from '../geometry/box-index.js';
import { areaOf, type Box, iou, overlapOf } from '../geometry/box.js';
import type { ClassPage, Truth } from './judged-page.js';

/** 0.5, 0.55, ... 0.95, rounded as NumPy's `linspace` rounds them, which decides exact ties. */
export const IOU_THRESHOLDS = Array.from({ length: 10 }, (_, step) =>
  step === 9 ? 0.95 : 0.5 + step * ((0.95 - 0.5) / 9),
);
const RECALL_STEPS = 100;

interface Candidate {
  truth: number;
  overlap: number;
  isCrowd: boolean;
}

interface Detection {
  score: number;
  /** The truths that it could match, in file order and numbered across all pages. */
  candidates: Candidate[];
}

/**
 * One class's COCO average precision at each of `IOU_THRESHOLDS`, over all areas, from each page's
 * `cap` best detections. Without a truth to find, there is none.
 */
export function averagePrecisions(pages: readonly ClassPage[], cap: number): number[] | undefined {
  const wanted = pages.flatMap(({ truths }) => truths).filter(({ isCrowd }) => !isCrowd).length;
  if (wanted === 0) return undefined;
  const detections = rankDetections(pages, cap);
  return IOU_THRESHOLDS.map((threshold) => areaUnder(hitsAt(detections, threshold), wanted));
}

function rankDetections(pages: readonly ClassPage[], cap: number): Detection[] {
  const detections: Detection[] = [];
  let earlierTruths = 0;
  for (const { truths, found } of pages) {
    const index = new BoxIndex(truths.map(({ box }) => box));
    for (const { score, box } of found.slice(0, cap)) {
      const candidates = index
        .touching(box)
        .map((at) => candidateOf(box, truths[at], earlierTruths + at))
        .filter(({ overlap }) => overlap >= IOU_THRESHOLDS[0]);
      detections.push({ score, candidates });
    }
    earlierTruths += truths.length;
  }
  return detections.sort((a, b) => b.score - a.score);
}

function candidateOf(found: Box, { box, isCrowd = false }: Truth, truth: number): Candidate {
  const overlap = isCrowd ? overlapOf(found, box) / areaOf(found) : iou(found, box);
  return { truth, overlap, isCrowd };
}

/** Whether each detection is true. Those that only a crowd explains are left out. */
function hitsAt(detections: readonly Detection[], threshold: number): boolean[] {
  const taken = new Set<number>();
  const hits: boolean[] = [];
  for (const { candidates } of detections) {
    let best: Candidate | undefined;
    let inCrowd = false;
    for (const candidate of candidates) {
      if (candidate.overlap < threshold || taken.has(candidate.truth)) continue;
      if (candidate.isCrowd) inCrowd = true;
      else if (!best || candidate.overlap >= best.overlap) best = candidate;
    }
    if (best) taken.add(best.truth);
    if (best || !inCrowd) hits.push(best !== undefined);
  }
  return hits;
}

/** The mean, over 101 recalls, of the best precision at that recall or beyond. */
function areaUnder(hits: readonly boolean[], wanted: number): number {
  // Precision peaks only at hits, so entry n is the curve's point with n + 1 truths found.
  const precisions: number[] = [];
  hits.forEach((hit, rank) => {
    if (hit) precisions.push((precisions.length + 1) / (rank + 1));
  });
  for (let at = precisions.length - 2; at >= 0; at--) {
    precisions[at] = Math.max(precisions[at], precisions[at + 1]);
  }
  let sum = 0;
  for (let step = 0, at = 0; step <= RECALL_STEPS; step++) {
    // A product, as in `linspace`: a quotient would round some recalls the other way.
    const recall = step * (1 / RECALL_STEPS);
    while (at < precisions.length && (at + 1) / wanted < recall) at++;
    if (at < precisions.length) sum += precisions[at];
  }
  return sum / (RECALL_STEPS + 1);
}
