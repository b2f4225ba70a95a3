import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import type { Box } from '../../src/geometry/box.js';
import {
  type DetectionScores,
  type JudgedPage,
  scoreDetections,
  type Truth,
} from '../../src/metrics/detection.js';

interface Case {
  name: string;
  labels: string[];
  pages: JudgedPage[];
  scores: DetectionScores;
}

const fixture = new URL('../fixtures/detection-scores.json', import.meta.url);
const cases = JSON.parse(readFileSync(fixture, 'utf8')) as Case[];

function closeTo(expected: unknown): unknown {
  if (typeof expected === 'number') return expect.closeTo(expected, 9);
  const entries = Object.entries(expected as object);
  return Object.fromEntries(entries.map(([key, value]) => [key, closeTo(value)]));
}

/** Scores one page of one class, whose detections are given from the best down. */
function scorePage(truths: Omit<Truth, 'label'>[], boxes: Box[]): DetectionScores {
  const page = {
    truths: truths.map((truth) => ({ label: 'a', ...truth })),
    found: boxes.map((box, rank) => ({ label: 'a', score: 1 - rank / 1e5, box })),
    known: ['a'],
  };
  return scoreDetections([page], ['a']);
}

const strip = (x1: number, x2: number): Box => [x1, 0, x2, 10];

describe('scoreDetections', () => {
  it.each(cases)('agrees with pycocotools and Shapely on $name', ({ pages, labels, scores }) => {
    expect(scoreDetections(pages, labels)).toEqual(closeTo(scores));
  });

  it('gives zeros where there is nothing to find, or nothing is found', () => {
    const zeros = { map: 0, map50: 0, map75: 0, weightedF1: 0, precision: 0, recall: 0, f1: 0 };
    expect(scoreDetections([], [])).toEqual({ samples: 0, ...zeros, classes: {} });
    expect(scorePage([], [strip(0, 10)])).toEqual({ samples: 1, ...zeros, classes: {} });
    expect(scorePage([{ box: strip(0, 10) }], [])).toMatchObject(zeros);
    expect(scorePage([{ box: strip(5, 5) }], [strip(5, 5)])).toMatchObject(zeros);
  });

  it('accepts an IoU of exactly 0.5 for mAP, and not for F1', () => {
    expect(scorePage([{ box: strip(0, 20) }], [strip(0, 10)])).toMatchObject({ map50: 1, f1: 0 });
  });

  it('gives a tied detection to the later truth', () => {
    const truths = [{ box: strip(0, 20) }, { box: strip(10, 30) }];
    expect(scorePage(truths, [strip(5, 25), strip(0, 20)]).map50).toBe(1);
    expect(scorePage(truths, [strip(5, 25), strip(10, 30)]).map50).toBeCloseTo(51 / 101);
  });

  it('judges an outline that is no quadrilateral by its box', () => {
    const polygons = JSON.parse('[[[0, 0], [10, 0], [0, 10]]]') as Truth['polygons'];
    expect(scorePage([{ box: strip(0, 10), polygons }], [strip(0, 10)]).weightedF1).toBe(1);
  });

  it('scores every word of a dense page', () => {
    const boxes = Array.from({ length: 5000 }, (_, at): Box => {
      const [x, y] = [(at % 30) * 50, Math.floor((at % 3000) / 30) * 20];
      return [x, y, x + 45, y + 15];
    });
    const truths = boxes.slice(0, 3000).map((box) => ({ box }));
    expect(scorePage(truths, boxes)).toMatchObject({ map: 1, recall: 1, precision: 0.6 });
  });
});
