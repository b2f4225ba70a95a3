import { type Box, unionOf } from '../../geometry/box.js';
import { middleX, middleY } from '../layout/measures.js';
import type { GridPlace } from './cell.js';
import { slotOf } from './dividers.js';

export interface GridCell extends GridPlace {
  /** The box around its writing, if it has any. */
  ink?: Box;
}

type Side = 'left' | 'right' | 'up' | 'down';

/** Cells that never overlap. `xs` and `ys` are the borders of columns and rows, the outer ones too. */
export class Grid {
  readonly rows: number;
  readonly columns: number;
  private readonly owners: (GridCell | undefined)[];

  constructor(
    readonly xs: readonly number[],
    readonly ys: readonly number[],
  ) {
    this.rows = ys.length - 1;
    this.columns = xs.length - 1;
    this.owners = new Array<undefined>(this.rows * this.columns).fill(undefined);
  }

  /** The cell at the middle of `box`, or the nearest one. A free place becomes a new cell. */
  cellAt(box: Box): GridCell {
    const nearest = (borders: readonly number[], at: number): number =>
      Math.max(0, Math.min(borders.length - 2, slotOf(borders, at) - 1));
    return this.claim(nearest(this.ys, middleY(box)), nearest(this.xs, middleX(box)));
  }

  write(box: Box): GridCell {
    const cell = this.cellAt(box);
    cell.ink = unionOf([cell.ink ?? box, box]);
    return cell;
  }

  boxOf({ row, column, rowSpan, columnSpan }: GridPlace): Box {
    return [this.xs[column], this.ys[row], this.xs[column + columnSpan], this.ys[row + rowSpan]];
  }

  /** Spreads a cell to one side, over each free strip that `isWanted`. */
  spread(cell: GridCell, side: Side, isWanted: (strip: GridPlace) => boolean): void {
    for (
      let strip = beside(cell, side);
      this.isFree(strip) && isWanted(strip);
      strip = beside(cell, side)
    ) {
      for (const slot of this.slotsOf(strip)) this.owners[slot] = cell;
      cell.row = Math.min(cell.row, strip.row);
      cell.column = Math.min(cell.column, strip.column);
      if (side === 'left' || side === 'right') cell.columnSpan++;
      else cell.rowSpan++;
    }
  }

  private isFree(place: GridPlace): boolean {
    const { row, column, rowSpan, columnSpan } = place;
    const isInside =
      row >= 0 && column >= 0 && row + rowSpan <= this.rows && column + columnSpan <= this.columns;
    return isInside && this.slotsOf(place).every((slot) => !this.owners[slot]);
  }

  /** Row by row, with an empty cell in each free place. */
  cells(): GridCell[] {
    const owners = this.owners.map((_, slot) =>
      this.claim(Math.floor(slot / this.columns), slot % this.columns),
    );
    return [...new Set(owners)];
  }

  private claim(row: number, column: number): GridCell {
    return (this.owners[row * this.columns + column] ??= {
      row,
      column,
      rowSpan: 1,
      columnSpan: 1,
    });
  }

  private slotsOf({ row, column, rowSpan, columnSpan }: GridPlace): number[] {
    return Array.from(
      { length: rowSpan * columnSpan },
      (_, at) => (row + Math.floor(at / columnSpan)) * this.columns + column + (at % columnSpan),
    );
  }
}

function beside({ row, column, rowSpan, columnSpan }: GridPlace, side: Side): GridPlace {
  if (side === 'left' || side === 'right') {
    return { row, column: column + (side === 'left' ? -1 : columnSpan), rowSpan, columnSpan: 1 };
  }
  return { row: row + (side === 'up' ? -1 : rowSpan), column, rowSpan: 1, columnSpan };
}
