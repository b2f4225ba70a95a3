import type { Box } from '../../geometry/box.js';

/** A rectangle of a table's grid. Rows and columns count from 0, in the table's reading direction. */
export interface GridPlace {
  row: number;
  column: number;
  rowSpan: number;
  columnSpan: number;
}

export interface Cell extends GridPlace {
  box: Box;
  text: string;
}
