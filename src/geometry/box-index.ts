import { type Box, unionOf } from './box.js';

/** Finds the boxes near a place without visiting them all, by a grid of about one cell a box. */
export class BoxIndex {
  private readonly bounds: Box;
  private readonly side: number;
  private readonly cells: number[][];

  constructor(private readonly boxes: readonly Box[]) {
    this.bounds = unionOf(boxes);
    this.side = Math.max(1, Math.floor(Math.sqrt(boxes.length)));
    this.cells = Array.from({ length: this.side ** 2 }, () => []);
    boxes.forEach((box, index) => {
      for (const cell of this.cellsUnder(box)) cell.push(index);
    });
  }

  /** The positions, in rising order, of the boxes that overlap or touch `box`. */
  touching(box: Box): number[] {
    const found = new Set<number>();
    for (const cell of this.cellsUnder(box)) {
      for (const index of cell) {
        if (touches(box, this.boxes[index])) found.add(index);
      }
    }
    return [...found].sort((a, b) => a - b);
  }

  private cellsUnder([x1, y1, x2, y2]: Box): number[][] {
    const [left, right] = [this.stepOf(x1, 0), this.stepOf(x2, 0)];
    const cells: number[][] = [];
    for (let row = this.stepOf(y1, 1), last = this.stepOf(y2, 1); row <= last; row++) {
      for (let column = left; column <= right; column++) {
        cells.push(this.cells[row * this.side + column]);
      }
    }
    return cells;
  }

  private stepOf(value: number, axis: 0 | 1): number {
    const share = (value - this.bounds[axis]) / (this.bounds[axis + 2] - this.bounds[axis]);
    return share > 0 ? Math.min(this.side - 1, Math.floor(share * this.side)) : 0;
  }
}

function touches(a: Box, b: Box): boolean {
  return a[0] <= b[2] && b[0] <= a[2] && a[1] <= b[3] && b[1] <= a[3];
}
