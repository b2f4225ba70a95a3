import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { iou } from '../../src/geometry/box.js';
import { DIT_PRESETS } from '../../src/models/dit/architecture.js';
import { matchAnchors } from '../../src/models/rcnn/anchor-matching.js';
import { anchorTargets } from '../../src/models/rcnn/anchor-targets.js';
import { stridesOf } from '../../src/models/rcnn/architecture.js';
import { BoxStage } from '../../src/models/rcnn/box-head.js';
import { Detector } from '../../src/models/rcnn/detector.js';
import { inherit } from '../../src/models/rcnn/inheritance.js';
import { sampleBoxes } from '../../src/models/rcnn/matching.js';
import { paperDetector, SMALL_DETECTORS } from '../../src/models/rcnn/presets.js';
import { bestOf, demoteNested } from '../../src/models/rcnn/selection.js';
import { targetInputs } from '../../src/models/rcnn/targets.js';
import { floats } from '../../src/tensor/array.js';
import { gradients } from '../../src/tensor/autodiff.js';
import { cast } from '../../src/tensor/ops/arithmetic.js';
import { Random } from '../../src/tensor/random.js';
import { evaluate } from '../../src/tensor/session.js';
import { constant, floatList } from '../../src/tensor/sources.js';
import { expectClose } from '../numbers.js';

const PAPER = paperDetector(DIT_PRESETS.get('dit-tiny'), 'mask-rcnn', 'regions');
const SMALL = SMALL_DETECTORS.regions;
const PAGE = { width: 96, height: 160 };
const boxesOf = (list) => floats([list.length, 4], list.flat());

describe('anchors', () => {
  const everyAnchor = stridesOf(SMALL).flatMap((stride, level) => {
    const [rows, columns] = [PAGE.height, PAGE.width].map((side) => Math.ceil(side / stride));
    return Array.from({ length: rows * columns }, (_, cell) => {
      const [x, y] = [(cell % columns) * stride, Math.floor(cell / columns) * stride];
      return SMALL.anchors[level].map(([w, h]) => [x - w / 2, y - h / 2, x + w / 2, y + h / 2]);
    }).flat();
  });
  const box = fc
    .tuple(
      fc.nat(90),
      fc.nat(150),
      fc.integer({ min: 1, max: 90 }),
      fc.integer({ min: 1, max: 150 }),
    )
    .map(([x, y, width, height]) => [x, y, Math.min(x + width, 96), Math.min(y + height, 160)]);

  test('are matched as by comparing every anchor with every object', () => {
    const agrees = (boxes) => {
      const { overlaps, isAmongBest } = matchAnchors(boxes, PAGE, SMALL, 0.8);
      const table = boxes.map((object) => everyAnchor.map((anchor) => iou(anchor, object)));
      const bests = table.map((row) => Math.max(...row));
      expectClose(
        overlaps,
        everyAnchor.map((_, at) => Math.max(0, ...table.map((row) => row[at]))),
        1e-9,
      );
      const among = everyAnchor.map((_, at) =>
        Number(table.some((row, i) => row[at] >= 0.8 * bests[i] - 1e-9)),
      );
      expect([...isAmongBest]).toEqual(among);
    };
    fc.assert(fc.property(fc.array(box, { maxLength: 4 }), agrees), { seed: 1, numRuns: 25 });
  });

  const lesson = (known) => ({ objects: [{ classIndex: 1, box: [10, 20, 80, 90] }], known });
  const drawing = { positive: 0.7, negative: 0.3, slack: 1, taught: { anchors: 256 } };

  test('are drawn 256 a page, at most half of them on objects', () => {
    const objects = Array.from({ length: 200 }, (_, i) => {
      const [x, y] = [40 * (i % 15), 40 * Math.floor(i / 15)];
      return { classIndex: 0, box: [x, y, x + 32, y + 32] };
    });
    const feeds = anchorTargets(
      { objects, known: [true] },
      { width: 608, height: 608 },
      PAPER,
      drawing,
      new Random(0),
    );
    expect(feeds.positives.shape).toEqual([128]);
    expect(feeds.objectnessWeights.data.filter((weight) => weight > 0)).toEqual(
      new Float32Array(256).fill(1 / 256),
    );
  });

  test('teach nothing of a class that the page does not label', () => {
    const sampling = { positive: 0.7, negative: 0.45, slack: 0.8, taught: { objects: 4 } };
    const { objectnessWeights } = anchorTargets(
      lesson([false, true]),
      PAGE,
      SMALL,
      sampling,
      new Random(0),
    );
    const taught = (column) =>
      objectnessWeights.data.filter((weight, at) => at % 2 === column && weight > 0).length;
    expect(taught(0)).toBe(0);
    expect(taught(1)).toBeGreaterThan(0.9 * everyAnchor.length);
  });

  test('with one score for all classes are background on such a page only beside a labelled object', () => {
    const { overlaps } = matchAnchors([lesson().objects[0].box], PAGE, PAPER, 1);
    const leastOverlap = (known) => {
      const { data } = anchorTargets(
        lesson(known),
        PAGE,
        PAPER,
        drawing,
        new Random(0),
      ).objectnessWeights;
      return Math.min(...overlaps.filter((_, at) => data[at] > 0));
    };
    expect(leastOverlap([true, true])).toBe(0);
    expect(leastOverlap([false, true])).toBeGreaterThanOrEqual(0.1);
  });
});

test('a box off the labelled objects may be background or any unlabelled class, and no labelled one', async () => {
  const logits = constant(floats([1, 4], [2, 1, 0.5, -1]));
  const outputs = {
    boxes: constant(boxesOf([[50, 50, 60, 60]])),
    logits,
    deltas: constant(floats([1, 1, 4])),
  };
  const loss = new BoxStage(SMALL, 3, 0).losses(outputs, targetInputs(SMALL, 3)).class;
  const feeds = {
    objectBoxes: boxesOf([[0, 0, 9, 9]]),
    objectClasses: floats([1], [1]),
    known: floats([3], [0, 1, 0]),
  };
  const results = await evaluate({ loss, slopes: gradients(loss, [logits])[0] }, feeds);
  const [text, table, figure, background] = [2, 1, 0.5, -1].map(Math.exp);
  expectClose(
    results.loss.data,
    [-Math.log(1 - table / (text + table + figure + background))],
    1e-6,
  );
  expect([...results.slopes.data].map(Math.sign)).toEqual([-1, 1, -1, -1]);
});

test.each([
  [30, 8, 24],
  [2, 3, 29],
  [0, 0, 32],
])(
  'of %i proposals on an object, %i are taught as it, and %i others fill up',
  async (near, on, off) => {
    const proposals = Array.from({ length: 100 }, (_, i) =>
      i < near ? [i / 10, 0, 40, 40] : [50 + i, 0, 60 + i, 9],
    );
    const sampling = { proposals: 100, boxes: 32, foreground: 8, copies: 0 };
    const sampled = sampleBoxes(
      constant(boxesOf(proposals)),
      targetInputs(SMALL, 1),
      floatList([200, 200]),
      sampling,
      0.5,
    );
    const objects = near > 0 ? [[0, 0, 40, 40]] : [];
    const feeds = { objectBoxes: boxesOf(objects), objectClasses: floats([objects.length]) };
    const { foreground, background } = await evaluate(sampled, feeds, { random: new Random(0) });
    const lefts = ({ data }) => [...data.filter((_, at) => at % 4 === 0)];
    expect(lefts(foreground).filter((x) => x < 5)).toHaveLength(on);
    expect(new Set(lefts(background).filter((x) => x >= 50)).size).toBe(off);
    expect([foreground.shape[0], background.shape[0]]).toEqual([on, off]);
  },
);

test.each([
  [{ count: 2, floor: 0.95 }, [1, 3]],
  [{ count: 2, floor: 0.5 }, [1, 3, 4, 0]],
  [{ count: 9, floor: 0.5 }, [1, 3, 4, 0, 2]],
])('the quota %o keeps the best, and all that are over its floor', async (quota, kept) => {
  const places = cast(bestOf(floatList([0.6, 0.9, 0.1, 0.8, 0.7]), quota), 'float32');
  expect([...(await evaluate({ places })).places.data]).toEqual(kept);
});

test('a detector for other classes keeps the outputs of those it knew, and starts new ones from their mean', () => {
  const source = new Detector(SMALL_DETECTORS.words, 2).initialize(1);
  source.stages[0].scores.bias.assign(Float32Array.of(1, 3, 7));
  source.proposer.objectness.bias.assign(Float32Array.of(0, 2, 10, 12, 20, 22, 30, 32));
  const target = new Detector(SMALL_DETECTORS.words, 3);
  inherit(target, source, [1, undefined, 0]);
  expect([...target.stages[0].scores.bias.value.data]).toEqual([3, 2, 1, 7]);
  expect([...target.proposer.objectness.bias.value.data.subarray(0, 6)]).toEqual([
    2, 1, 0, 12, 11, 10,
  ]);
  const rows = ({ stages }, row) =>
    stages[0].scores.weight.value.data.slice(192 * row, 192 * (row + 1));
  expect(rows(target, 2)).toEqual(rows(source, 0));
  expect(target.proposer.conv.weight.value.data).toBe(source.proposer.conv.weight.value.data);
});

test('a box in a likelier one, or around it, is demoted, and one that only touches it is not', async () => {
  const boxes = [
    [10, 10, 50, 50],
    [12, 12, 30, 30],
    [0, 0, 90, 90],
    [45, 10, 95, 50],
    [200, 0, 220, 9],
    [200, 0, 210, 9],
  ];
  const scores = demoteNested(constant(boxesOf(boxes)), floatList([0.9, 0.8, 0.7, 0.2, 0.15, 0.1]));
  expectClose((await evaluate({ scores })).scores.data, [0.9, 0.24, 0.21, 0.06, 0.15, 0.1], 1e-6);
  const apart = demoteNested(constant(boxesOf([boxes[0], boxes[3]])), floatList([0.9, 0.8]));
  expectClose((await evaluate({ apart })).apart.data, [0.9, 0.8], 1e-6);
});
