import type { Box } from '../geometry/box.js';
import type { Polygon } from '../geometry/polygon.js';

export interface Truth {
  label: string;
  box: Box;
  polygons?: Polygon[];
  /** COCO's mAP neither asks for it nor counts detections inside it. The F1 scores ask for it. */
  isCrowd?: boolean;
}

export interface Found {
  label: string;
  score: number;
  box: Box;
}

export interface JudgedPage {
  truths: readonly Truth[];
  found: readonly Found[];
  /** The classes that were labelled on this page. Detections of any other are ignored. */
  known: readonly string[];
}

/** What a page holds of one class: truths in file order, detections stably from the best down. */
export type ClassPage = Pick<JudgedPage, 'truths' | 'found'>;

export function classPageOf({ truths, found, known }: JudgedPage, label: string): ClassPage {
  const judged = known.includes(label) ? found.filter((one) => one.label === label) : [];
  return {
    truths: truths.filter((truth) => truth.label === label),
    found: judged.sort((a, b) => b.score - a.score),
  };
}
