/** `[x1, y1, x2, y2]`, from the top left. */
export type Box = [number, number, number, number];

export interface Size {
  width: number;
  height: number;
}

/** Quarter turns, clockwise. */
export type Turns = 0 | 1 | 2 | 3;
