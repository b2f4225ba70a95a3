import { averagePrecisions, IOU_THRESHOLDS } from './coco-ap.js';
import { ctdarCounts, weightedF1Of } from './ctdar-f1.js';
import { funsdCounts } from './funsd-f1.js';
import { classPageOf, type JudgedPage } from './judged-page.js';
import { pooledScores } from './matching.js';

export type { Found, JudgedPage, Truth } from './judged-page.js';

export interface DetectionClassScores {
  /** How many truths the class has, crowds included. */
  objects: number;
  ap: number;
  ap50: number;
  weightedF1: number;
  f1: number;
}

export interface DetectionScores {
  samples: number;
  /** COCO's box mAP, over IoU thresholds from 0.5 to 0.95. */
  map: number;
  map50: number;
  map75: number;
  /** cTDaR's, of detections that score 0.7 or more. */
  weightedF1: number;
  /** These three are FUNSD's, of detections that score 0.5 or more. */
  precision: number;
  recall: number;
  f1: number;
  /** The classes that make up mAP: those with a truth that is not a crowd. */
  classes: Record<string, DetectionClassScores>;
}

/** COCO's limit on detections per class and page. Pages with more truths than that lift it. */
const COCO_CAP = 100;
const AT_50 = IOU_THRESHOLDS.indexOf(0.5);
const AT_75 = IOU_THRESHOLDS.indexOf(0.75);

/** Scores the classes in `labels`. A detection can match only a truth of its own class. */
export function scoreDetections(
  pages: readonly JudgedPage[],
  labels: readonly string[],
): DetectionScores {
  const byClass = labels.map((label) => pages.map((page) => classPageOf(page, label)));
  const isDense = byClass.flat().some(({ truths }) => truths.length > COCO_CAP);
  const tallies = byClass.map((classPages, index) => ({
    label: labels[index],
    objects: classPages.reduce((sum, { truths }) => sum + truths.length, 0),
    aps: averagePrecisions(classPages, isDense ? Infinity : COCO_CAP),
    ctdar: classPages.map(ctdarCounts),
    funsd: classPages.map(funsdCounts),
  }));
  const present = tallies.flatMap(({ aps, ...tally }) => (aps ? [{ aps, ...tally }] : []));
  const classes = present.map(({ label, objects, aps, ctdar, funsd }) => {
    const [weightedF1, { f1 }] = [weightedF1Of(ctdar), pooledScores(funsd)];
    return [label, { objects, ap: meanOf(aps), ap50: aps[AT_50], weightedF1, f1 }] as const;
  });
  return {
    samples: pages.length,
    map: meanOf(present.map(({ aps }) => meanOf(aps))),
    map50: meanOf(present.map(({ aps }) => aps[AT_50])),
    map75: meanOf(present.map(({ aps }) => aps[AT_75])),
    weightedF1: weightedF1Of(tallies.flatMap(({ ctdar }) => ctdar)),
    ...pooledScores(tallies.flatMap(({ funsd }) => funsd)),
    classes: Object.fromEntries(classes),
  };
}

function meanOf(values: readonly number[]): number {
  return values.reduce((sum, value) => sum + value, 0) / Math.max(1, values.length);
}
