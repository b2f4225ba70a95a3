/** `[x1, y1, x2, y2]`, from the top left. */
export type Box = [number, number, number, number];

export interface Size {
  width: number;
  height: number;
}

/** Quarter turns, clockwise. */
export type Turns = 0 | 1 | 2 | 3;

/** The turns that undo `turns`. */
export function oppositeTurns(turns: Turns): Turns {
  return ((4 - turns) % 4) as Turns;
}

export function turnSize({ width, height }: Size, turns: Turns): Size {
  return turns % 2 === 0 ? { width, height } : { width: height, height: width };
}

/** Where a box in a frame of `size` lies once that frame is turned clockwise. */
export function turnBox([x1, y1, x2, y2]: Box, { width, height }: Size, turns: Turns): Box {
  switch (turns) {
    case 0:
      return [x1, y1, x2, y2];
    case 1:
      return [height - y2, x1, height - y1, x2];
    case 2:
      return [width - x2, height - y2, width - x1, height - y1];
    case 3:
      return [y1, width - x2, y2, width - x1];
  }
}

export function scaleBox([x1, y1, x2, y2]: Box, from: Size, to: Size): Box {
  const across = to.width / from.width;
  const down = to.height / from.height;
  return [x1 * across, y1 * down, x2 * across, y2 * down];
}

/** The most that a shape's shorter and longer sides may measure. */
export interface Sides {
  shortSide: number;
  longSide: number;
}

/** The whole-pixel size of the same shape whose longer side is `longSide`. */
export function fitSize(size: Size, longSide: number): Size {
  return fitSides(size, { shortSide: longSide, longSide });
}

/** The largest whole-pixel size of the same shape within both limits. */
export function fitSides({ width, height }: Size, { shortSide, longSide }: Sides): Size {
  const scale = Math.min(shortSide / Math.min(width, height), longSide / Math.max(width, height));
  return {
    width: Math.max(1, Math.round(width * scale)),
    height: Math.max(1, Math.round(height * scale)),
  };
}

/** The part of a box inside the frame. A box outside it is left with no area. */
export function clipBox([x1, y1, x2, y2]: Box, { width, height }: Size): Box {
  const clip = (value: number, end: number): number => Math.min(Math.max(value, 0), end);
  return [clip(x1, width), clip(y1, height), clip(x2, width), clip(y2, height)];
}

/** The smallest box around all of `boxes`; `[0, 0, 0, 0]` if there are none. */
export function unionOf(boxes: readonly Box[]): Box {
  if (boxes.length === 0) return [0, 0, 0, 0];
  let [x1, y1, x2, y2] = boxes[0];
  for (const box of boxes) {
    x1 = Math.min(x1, box[0]);
    y1 = Math.min(y1, box[1]);
    x2 = Math.max(x2, box[2]);
    y2 = Math.max(y2, box[3]);
  }
  return [x1, y1, x2, y2];
}

export function areaOf([x1, y1, x2, y2]: Box): number {
  return Math.max(0, x2 - x1) * Math.max(0, y2 - y1);
}

/** The area that two boxes share. */
export function overlapOf(a: Box, b: Box): number {
  const width = Math.min(a[2], b[2]) - Math.max(a[0], b[0]);
  const height = Math.min(a[3], b[3]) - Math.max(a[1], b[1]);
  return width > 0 && height > 0 ? width * height : 0;
}

/** Intersection over union; 0 for boxes with no area. */
export function iou(a: Box, b: Box): number {
  const overlap = overlapOf(a, b);
  return overlap === 0 ? 0 : overlap / (areaOf(a) + areaOf(b) - overlap);
}
