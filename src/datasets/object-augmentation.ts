// Other views of a page, in which its objects move with the pixels.
import type { Raster } from '../documents/page.js';
import { cropRaster, resample, wholeBox } from '../documents/resample.js';
import { areaOf, clipBox, fitSides, type Box, type Sides, type Size } from '../geometry/box.js';
import type { Point } from '../geometry/polygon.js';
import type { Random } from '../tensor/random.js';
import type { LabelledObject } from './objects/labels.js';
import { mirror } from './raster-edits.js';
import { randomCrop, varyTone } from './scan-augmentation.js';

/** A picture, and the objects on it in its own pixels. */
export interface Scene {
  raster: Raster;
  objects: LabelledObject[];
}

/** `move` may turn or mirror the page by quarter turns, but not slant it. */
export function moveObjects<T extends LabelledObject>(
  objects: readonly T[],
  move: (point: Point) => Point,
): T[] {
  return objects.map((object) => {
    const { box, polygons } = object;
    const [[x1, y1], [x2, y2]] = [move([box[0], box[1]]), move([box[2], box[3]])];
    return {
      ...object,
      box: [Math.min(x1, x2), Math.min(y1, y2), Math.max(x1, x2), Math.max(y1, y2)],
      ...(polygons && { polygons: polygons.map((corners) => corners.map(move)) }),
    };
  });
}

export function resizeScene({ raster, objects }: Scene, size: Size): Scene {
  const [across, down] = [size.width / raster.width, size.height / raster.height];
  return {
    raster: resample(raster, size, 'bilinear'),
    objects: moveObjects(objects, ([x, y]) => [x * across, y * down]),
  };
}

/** An object stays, clipped, if more than the share `visible` of it is left. */
function cropScene(scene: Scene, crop: Box, visible: number): Scene {
  const raster = cropRaster(scene.raster, crop);
  const objects = moveObjects(scene.objects, ([x, y]) => [x - crop[0], y - crop[1]]).flatMap(
    (object) => {
      const box = clipBox(object.box, raster);
      return areaOf(box) > visible * areaOf(object.box) + 1e-5 ? [{ ...object, box }] : [];
    },
  );
  return { raster, objects };
}

/** The authors' augmentation, which is DETR's. */
export function augmentSceneAsPaper(given: Scene, random: Random): Scene {
  let scene = given;
  if (random.chance(0.5)) {
    const { raster, objects } = scene;
    scene = {
      raster: mirror(raster),
      objects: moveObjects(objects, ([x, y]) => [raster.width - x, y]),
    };
  }
  if (random.chance(0.5)) {
    // The long side has no limit here but for a strip of a few pixels.
    const sides = { shortSide: random.pick([400, 500, 600]), longSide: 10000 };
    scene = resizeScene(scene, fitSides(scene.raster, sides));
    const [[left, right], [top, bottom]] = [scene.raster.width, scene.raster.height].map((side) => {
      const least = Math.min(side, 384);
      const kept = least + random.integer(Math.min(side, 600) - least + 1);
      const start = random.integer(side - kept + 1);
      return [start, start + kept];
    });
    scene = cropScene(scene, [left, top, right, bottom], 0);
  }
  return resizeScene(
    scene,
    fitSides(scene.raster, { shortSide: 480 + 32 * random.integer(11), longSide: 1333 }),
  );
}

/** A part of `size` around an object, or now and then anywhere. */
function windowOn({ raster, objects }: Scene, size: Size, random: Random): Box {
  const [x1, y1, x2, y2] =
    objects.length > 0 && random.chance(0.85) ? random.pick(objects).box : wholeBox(raster);
  const place = (low: number, high: number, wanted: number, side: number): number[] => {
    const length = Math.min(Math.round(wanted), side);
    const start = Math.round(random.uniform(low, high) - length * random.uniform(0.1, 0.9));
    const inside = Math.min(Math.max(start, 0), side - length);
    return [inside, inside + length];
  };
  const [left, right] = place(x1, x2, size.width, raster.width);
  const [top, bottom] = place(y1, y2, size.height, raster.height);
  return [left, top, right, bottom];
}

/**
 * The page as another printer and scanner might give it: tone, margins, size and shape vary. With
 * `window`, only a square of that side is shown, which teaches small objects as well and sooner.
 */
export function augmentScene(scene: Scene, sides: Sides, random: Random, window?: number): Scene {
  const zoom = random.logUniform(0.8, window ? 1.3 : 1.12);
  const scale = (zoom * fitSides(scene.raster, sides).height) / scene.raster.height;
  const stretch = random.logUniform(0.9, 1 / 0.9);
  const [across, down] = [scale * stretch, scale / stretch];
  const crop = window
    ? windowOn(scene, { width: window / across, height: window / down }, random)
    : randomCrop(scene.raster, random.chance(0.7) ? 0.9 : 0.6, random);
  const { raster, objects } = cropScene(scene, crop, 0.2);
  const scaled = (side: number, by: number): number =>
    Math.min(Math.max(1, Math.round(side * by)), window ?? Infinity);
  return resizeScene(
    { raster: varyTone(raster, random), objects },
    { width: scaled(raster.width, across), height: scaled(raster.height, down) },
  );
}
