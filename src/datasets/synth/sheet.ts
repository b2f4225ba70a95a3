// A page while it is laid out: a list of marks, in points, that is painted only at the end.
import type { Cell } from '../../documents/tables/cell.js';
import type { SKRSContext2D } from '@napi-rs/canvas';
import type { Box, Size } from '../../geometry/box.js';
import { transformBox, type Matrix } from '../../geometry/matrix.js';
import type { Random } from '../../tensor/random.js';
import { measure, type TextStyle } from './fonts.js';
import type { Theme } from './theme.js';

export const REGION_LABELS = ['text', 'title', 'list', 'table', 'figure'] as const;
export type RegionLabel = (typeof REGION_LABELS)[number];

export interface WordMark {
  box: Box;
  text: string;
  style: TextStyle;
  /** The start of its baseline. */
  x: number;
  y: number;
  /** Clockwise about that point, in radians. */
  angle: number;
}

export interface ShapeMark {
  box: Box;
  paint: (context: SKRSContext2D) => void;
}

export type Mark = WordMark | ShapeMark;
export type Point = [number, number];

/** The room that a block may take. A block starts at `y`, and returns the y at which it ends. */
export interface Frame {
  x: number;
  y: number;
  width: number;
  bottom: number;
}

export function rotation(angle: number, x: number, y: number): Matrix {
  return [Math.cos(angle), Math.sin(angle), -Math.sin(angle), Math.cos(angle), x, y];
}

export function grow([x1, y1, x2, y2]: Box, margin: number): Box {
  return [x1 - margin, y1 - margin, x2 + margin, y2 + margin];
}

export class Sheet {
  readonly marks: Mark[] = [];
  /** Painted first, and part of no region. */
  readonly backdrops: { box: Box; colour: string }[] = [];
  readonly regions: { label: RegionLabel; marks: Mark[]; cells?: Cell[] }[] = [];

  constructor(
    readonly size: Size,
    readonly theme: Theme,
    readonly random: Random,
  ) {}

  word(text: string, x: number, y: number, style: TextStyle, angle = 0): void {
    const { left, right, ascent, descent } = measure(text, style);
    const box = transformBox([left, -ascent, right, descent], rotation(angle, x, y));
    this.marks.push({ box, text, style, x, y, angle });
  }

  /** `paint` must stay inside `box`. */
  shape(box: Box, paint: ShapeMark['paint']): void {
    this.marks.push({ box, paint });
  }

  fill(box: Box, colour: string): void {
    this.shape(box, (context) => {
      context.fillStyle = colour;
      context.fillRect(box[0], box[1], box[2] - box[0], box[3] - box[1]);
    });
  }

  /** A horizontal or vertical line. */
  rule(x1: number, y1: number, x2: number, y2: number, weight = 0.6, colour = '#000'): void {
    this.fill(grow([x1, y1, x2, y2], weight / 2), colour);
  }

  outline([x1, y1, x2, y2]: Box, weight = 0.6, colour = '#000'): void {
    for (const y of [y1, y2]) this.rule(x1, y, x2, y, weight, colour);
    for (const x of [x1, x2]) this.rule(x, y1, x, y2, weight, colour);
  }

  stroke(points: Point[], weight: number, colour: string, dashes: number[] = []): void {
    const xs = points.map(([x]) => x);
    const ys = points.map(([, y]) => y);
    const box: Box = [Math.min(...xs), Math.min(...ys), Math.max(...xs), Math.max(...ys)];
    this.shape(grow(box, weight / 2), (context) => {
      context.strokeStyle = colour;
      context.lineWidth = weight;
      context.setLineDash(dashes);
      context.beginPath();
      for (const [x, y] of points) context.lineTo(x, y);
      context.stroke();
      context.setLineDash([]);
    });
  }

  dot(x: number, y: number, radius: number, colour: string): void {
    this.shape(grow([x, y, x, y], radius), (context) => {
      context.fillStyle = colour;
      context.beginPath();
      context.arc(x, y, radius, 0, 2 * Math.PI);
      context.fill();
    });
  }

  /** Labels all that `draw` adds as one region. */
  region<T>(label: RegionLabel, draw: () => T, cells?: Cell[]): T {
    const start = this.marks.length;
    const result = draw();
    const marks = this.marks.slice(start);
    if (marks.length > 0) this.regions.push({ label, marks, cells });
    return result;
  }

  /** Keeps what `draw` adds only if it ends by `bottom`. Returns where it ends, if it is kept. */
  attempt(bottom: number, draw: () => number): number | undefined {
    const lists = [this.marks, this.backdrops, this.regions];
    const lengths = lists.map((list) => list.length);
    const end = draw();
    if (end <= bottom) return end;
    lists.forEach((list, index) => (list.length = lengths[index]));
    return undefined;
  }
}
