import { BoxIndex } from '../geometry/box-index.js';
import { areaOf, type Box, iou } from '../geometry/box.js';
import type { ClassPage } from './judged-page.js';
import { countFirstMatches, type MatchCounts } from './matching.js';

const LEAST_SCORE = 0.5;

/** One page's counts by the rule for FUNSD's words: whole pixels, and IoU strictly above 0.5. */
export function funsdCounts(page: ClassPage): MatchCounts {
  const hasArea = (box: Box): boolean => areaOf(box) > 0;
  const truths = page.truths.map(({ box }) => box).filter(hasArea);
  const found = page.found
    .filter(({ score }) => score >= LEAST_SCORE)
    .map(({ box }) => box.map((value) => Math.floor(value + 0.5)) as Box)
    .filter(hasArea);
  const index = new BoxIndex(found);
  const candidates = truths.map((truth) =>
    index.touching(truth).filter((detection) => iou(truth, found[detection]) > 0.5),
  );
  const matches = countFirstMatches(candidates);
  return { matches, detections: found.length, truths: truths.length };
}
