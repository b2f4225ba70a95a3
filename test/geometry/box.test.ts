import fc from 'fast-check';
import { expect, test } from 'vitest';
import {
  areaOf,
  clipBox,
  fitSize,
  iou,
  oppositeTurns,
  scaleBox,
  turnBox,
  turnSize,
  unionOf,
} from '../../src/geometry/box.js';
import { compose, transformBox, viewMatrix } from '../../src/geometry/matrix.js';

const seeded = { seed: 1 };
const position = fc.integer({ min: -500, max: 500 });
const length = fc.integer({ min: 1, max: 500 });
const boxes = fc
  .tuple(position, position, length, length)
  .map(([x, y, w, h]) => [x, y, x + w, y + h]);
const sizes = fc.record({ width: length, height: length });
const turns = fc.constantFrom(0, 1, 2, 3);
const withoutMinusZero = (box) => box.map((value) => value + 0);

test('a clockwise turn takes the top left corner to the top right', () => {
  expect(turnBox([0, 0, 10, 20], { width: 100, height: 200 }, 1)).toEqual([180, 0, 200, 10]);
});

test('turns add up, and the opposite turns undo them', () => {
  fc.assert(
    fc.property(boxes, sizes, turns, turns, (box, size, first, second) => {
      const turned = turnBox(box, size, first);
      const frame = turnSize(size, first);
      expect(turnBox(turned, frame, second)).toEqual(turnBox(box, size, (first + second) % 4));
      expect(turnBox(turned, frame, oppositeTurns(first))).toEqual(box);
    }),
    seeded,
  );
});

test('scaling there and back restores a box', () => {
  fc.assert(
    fc.property(boxes, sizes, sizes, (box, from, to) => {
      scaleBox(scaleBox(box, from, to), to, from).forEach((value, at) =>
        expect(value).toBeCloseTo(box[at]),
      );
    }),
    seeded,
  );
});

test('a clipped box lies in its frame', () => {
  fc.assert(
    fc.property(boxes, sizes, (box, size) => {
      const frame = [0, 0, size.width, size.height];
      expect(unionOf([frame, clipBox(box, size)])).toEqual(frame);
      expect(areaOf(clipBox(box, size)) > 0).toBe(iou(box, frame) > 0);
    }),
    seeded,
  );
});

test('overlaps, unions and fitted sizes by hand', () => {
  expect(iou([0, 0, 2, 2], [1, 1, 3, 3])).toBeCloseTo(1 / 7);
  expect(iou([1, 1, 1, 1], [1, 1, 1, 1])).toBe(0);
  expect(
    unionOf([
      [0, 5, 2, 6],
      [1, 1, 3, 3],
    ]),
  ).toEqual([0, 1, 3, 6]);
  expect(fitSize({ width: 612, height: 792 }, 1100)).toEqual({ width: 850, height: 1100 });
  expect(fitSize({ width: 9000, height: 1 }, 10)).toEqual({ width: 10, height: 1 });
});

test('a turned view is the upright view, turned', () => {
  fc.assert(
    fc.property(boxes, boxes, turns, (box, visible, turn) => {
      const size = { width: visible[2] - visible[0], height: visible[3] - visible[1] };
      const upright = transformBox(box, viewMatrix(visible, 0));
      expect(withoutMinusZero(transformBox(box, viewMatrix(visible, turn)))).toEqual(
        withoutMinusZero(turnBox(upright, size, turn)),
      );
    }),
    seeded,
  );
});

test('a composed matrix moves a point as its parts do', () => {
  const matrices = fc.array(position, { minLength: 6, maxLength: 6 });
  fc.assert(
    fc.property(position, position, matrices, matrices, (x, y, first, second) => {
      const point = [x, y, x, y];
      expect(withoutMinusZero(transformBox(point, compose(first, second)))).toEqual(
        withoutMinusZero(transformBox(transformBox(point, first), second)),
      );
    }),
    seeded,
  );
});
