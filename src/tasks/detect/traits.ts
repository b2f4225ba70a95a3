// What a set's labels say about the detector that suits them.
import type { ObjectPage } from '../../datasets/objects/labels.js';
import { BoxIndex } from '../../geometry/box-index.js';
import { areaOf, overlapOf } from '../../geometry/box.js';
import { polygonArea } from '../../geometry/polygon.js';
import type { Quarry } from '../../models/rcnn/presets.js';

/** A word's side is about a fiftieth of a page's, and a line of text's a twentieth. */
const WORD_SIDE = 0.03;

/** Whether the typical object is as small as a word. */
export function quarryOf(pages: readonly ObjectPage[]): Quarry {
  const sides = pages.flatMap(({ objects, width, height }) =>
    objects.map(({ box }) => Math.sqrt(areaOf(box) / (width * height))),
  );
  return sides.filter((side) => side < WORD_SIDE).length > sides.length / 2 ? 'words' : 'regions';
}

/** Whether enough outlines are far enough from their boxes to be worth a mask head. */
export function hasShapes(pages: readonly ObjectPage[]): boolean {
  const objects = pages.flatMap((page) => page.objects);
  const shaped = objects.filter(
    ({ box, polygons }) =>
      polygons &&
      polygons.reduce((sum, corners) => sum + polygonArea(corners), 0) < 0.85 * areaOf(box),
  );
  return shaped.length > 0.1 * objects.length;
}

/** Whether objects lie in one another, as cells do in a table, more often than by a slip. */
export function hasNesting(pages: readonly ObjectPage[]): boolean {
  const nested = pages.flatMap(({ objects }) => {
    const index = new BoxIndex(objects.map(({ box }) => box));
    return objects.map(({ box }, own) =>
      index
        .touching(box)
        .some((other) => other !== own && overlapOf(box, objects[other].box) > areaOf(box) / 2),
    );
  });
  return nested.filter(Boolean).length > 0.01 * nested.length;
}
