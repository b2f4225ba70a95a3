import { expect, test } from 'vitest';
import { augmentScene, augmentSceneAsPaper } from '../../src/datasets/object-augmentation.js';
import { unionOf } from '../../src/geometry/box.js';
import { cornersOf } from '../../src/geometry/polygon.js';
import { Random } from '../../src/tensor/random.js';

const BOX = [30, 60, 110, 150];
const [width, height] = [200, 260];
const isInk = (x, y) => x >= BOX[0] && x < BOX[2] && y >= BOX[1] && y < BOX[3];
const data = Uint8Array.from({ length: width * height }, (_, i) =>
  isInk(i % width, Math.floor(i / width)) ? 0 : 255,
);
const scene = {
  raster: { width, height, channels: 1, data },
  objects: [{ label: 'ink', box: BOX, polygons: [cornersOf(BOX)] }],
};
const SIDES = { shortSide: 240, longSide: 300 };

function inkOf(raster) {
  let ink = [Infinity, Infinity, 0, 0];
  const middle =
    (raster.data.reduce((a, b) => Math.min(a, b)) + raster.data.reduce((a, b) => Math.max(a, b))) /
    2;
  raster.data.forEach((value, i) => {
    const [x, y] = [i % raster.width, Math.floor(i / raster.width)];
    if (value <= middle) ink = unionOf([ink, [x, y, x + 1, y + 1]]);
  });
  return ink;
}

test.each([
  ["the paper's", (random) => augmentSceneAsPaper(scene, random)],
  ["a scanner's", (random) => augmentScene(scene, SIDES, random)],
  ["a window's", (random) => augmentScene(scene, SIDES, random, 160)],
])('under %s augmentation, a box stays on its ink and its outline around it', (_, augment) => {
  const views = Array.from({ length: 8 }, (_, seed) => augment(new Random(seed)));
  const seen = views.filter(({ objects }) => objects.length > 0);
  expect(seen.length).toBeGreaterThan(5);
  expect(new Set(seen.map(({ objects }) => objects[0].box.join())).size).toBeGreaterThan(5);
  for (const { raster, objects } of seen) {
    const [{ box, polygons }] = objects;
    inkOf(raster).forEach((edge, i) => expect(Math.abs(edge - box[i])).toBeLessThan(2.5));
    const around = unionOf([box, ...polygons[0].map(([x, y]) => [x, y, x, y])]);
    expect(around).toEqual(unionOf(polygons[0].map(([x, y]) => [x, y, x, y])));
  }
});

test("the paper's short side is one of 480 to 800, in steps of 32", () => {
  for (let seed = 0; seed < 6; seed++) {
    const { raster } = augmentSceneAsPaper(scene, new Random(seed));
    expect(Array.from({ length: 11 }, (_, i) => 480 + 32 * i)).toContain(
      Math.min(raster.width, raster.height),
    );
  }
});
