// Brings stated labels into the frame of the page as a viewer shows it, and checks them there.
import { areaOf, type Box, clipBox, type Size } from '../../geometry/box.js';
import { compose, type Matrix, transformBox } from '../../geometry/matrix.js';
import type { Point } from '../../geometry/polygon.js';
import { InputError } from '../../system/errors.js';
import type { StatedFrame, StatedPage } from './format.js';
import type { LabelledObject } from './labels.js';

/** A box may overhang by this share of the page's side, or by `OVERHANG_UNITS`. */
const OVERHANG_SHARE = 0.02;
const OVERHANG_UNITS = 2;
const NOT_A_NUMBER = 'has a coordinate that is not a number';

/** What EXIF orientations 1 to 8 do to the unit square. */
const ORIENTATIONS: readonly Matrix[] = [
  [1, 0, 0, 1, 0, 0],
  [-1, 0, 0, 1, 1, 0],
  [-1, 0, 0, -1, 1, 1],
  [1, 0, 0, -1, 0, 1],
  [0, 1, 1, 0, 0, 0],
  [0, 1, -1, 0, 1, 0],
  [0, -1, -1, 0, 1, 1],
  [0, -1, 1, 0, 0, 1],
];

const scaling = (across: number, down: number): Matrix => [across, 0, 0, down, 0, 0];
const spell = (numbers: readonly number[], separator: string): string =>
  numbers.map((value) => Number(value.toFixed(3))).join(separator);
const spellSize = ({ width, height }: Size): string => spell([width, height], ' x ');

/** Whether one is a scaled copy of the other, give or take the rounding of their sides. */
function haveSameShape(a: Size, b: Size): boolean {
  const rounding = 1 / Math.min(a.width, a.height, b.width, b.height);
  return Math.abs(Math.log((a.width * b.height) / (a.height * b.width))) <= 0.005 + rounding;
}

/** An image's pixels as they lie in its file: before EXIF, and before a fax is stretched. */
async function storedPixels(
  path: string,
  page = 1,
): Promise<(Size & { orientation?: number }) | undefined> {
  const { default: sharp } = await import('sharp');
  const image = sharp(path, { page: page - 1, limitInputPixels: false });
  return image.metadata().catch(() => undefined);
}

/** The map from the label file's coordinates to the page's. */
export async function mapOnto(frame: Size, stated: StatedFrame): Promise<Matrix> {
  const { size, fullScale } = stated;
  if (fullScale) return scaling(frame.width / fullScale, frame.height / fullScale);
  if (!size) return scaling(1, 1);
  if (haveSameShape(size, frame)) {
    return scaling(frame.width / size.width, frame.height / size.height);
  }
  const stored = await storedPixels(stated.image.path, stated.page);
  if (!stored || !haveSameShape(size, stored)) {
    throw new InputError(
      `it is ${spellSize(frame)}, but its labels are for a picture of ${spellSize(size)}: give the picture that was labelled`,
    );
  }
  return [
    scaling(1 / size.width, 1 / size.height),
    ORIENTATIONS[(stored.orientation ?? 1) - 1],
    scaling(frame.width, frame.height),
  ].reduce(compose);
}

export function labelFault(label: string): string | undefined {
  if (label === '') return 'has no label';
  return /\p{Cc}/u.test(label) ? 'has a line break or a control character in its label' : undefined;
}

/** What is wrong with a box, as it is stated and as it is placed. One with no area may be right. */
export function boxFault(box: Box, placed: Box, frame: Size): string | undefined {
  if (!box.every(Number.isFinite)) return NOT_A_NUMBER;
  if (box[2] < box[0] || box[3] < box[1]) return 'is inverted, with its end before its start';
  const hasArea = areaOf(box) > 0;
  if (hasArea && placed.every((value) => value >= 0 && value <= 1)) {
    return 'is within the first pixel, as if in fractions of the page';
  }
  const [across, down] = [frame.width, frame.height].map((side) =>
    Math.max(OVERHANG_UNITS, OVERHANG_SHARE * side),
  );
  const [x1, y1, x2, y2] = placed;
  const overhangs =
    Math.max(-x1, x2 - frame.width) > across || Math.max(-y1, y2 - frame.height) > down;
  if (overhangs || (hasArea && areaOf(clipBox(placed, frame)) === 0)) {
    return `is off the page, which is ${spellSize(frame)}`;
  }
  return undefined;
}

function faultOf(object: LabelledObject, placed: Box, frame: Size): string | undefined {
  const { label, box, polygons = [] } = object;
  return (
    labelFault(label) ??
    (polygons.flat(2).every(Number.isFinite) ? undefined : NOT_A_NUMBER) ??
    boxFault(box, placed, frame) ??
    (areaOf(box) === 0 ? 'is empty' : undefined)
  );
}

/** `name` is the box's label, or its word. */
export function badBox(box: Box, name: string, fault: string): InputError {
  const named = `the box [${spell(box, ', ')}]${name && ` of ${JSON.stringify(name)}`}`;
  return new InputError(`${named} ${fault}: mend or remove it`);
}

/** Throws an `InputError`, with the cause alone, at the first object that cannot be right. */
export async function placeObjects(stated: StatedPage, frame: Size): Promise<LabelledObject[]> {
  const map = await mapOnto(frame, stated);
  const placePoint = ([x, y]: Point): Point => {
    const [left, top] = clipBox(transformBox([x, y, x, y], map), frame);
    return [left, top];
  };
  return stated.objects.map((object) => {
    const { label, polygons, isCrowd } = object;
    const box = transformBox(object.box, map);
    const fault = faultOf(object, box, frame);
    if (fault) throw badBox(object.box, label, fault);
    return {
      label,
      box: clipBox(box, frame),
      ...(polygons?.length && { polygons: polygons.map((polygon) => polygon.map(placePoint)) }),
      ...(isCrowd && { isCrowd }),
    };
  });
}
