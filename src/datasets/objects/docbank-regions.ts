// Merges DocBank's tokens into regions. Lengths are in thousandths of the page's sides.
import { areaOf, type Box, clipBox, overlapOf, unionOf } from '../../geometry/box.js';
import { groupBy } from '../split.js';
import type { LabelledObject } from './labels.js';

export type Role = 'text' | 'title' | 'list' | 'table' | 'figure' | 'equation';

export interface Token {
  text: string;
  box: Box;
  font: string;
  role: Role;
}

interface Line {
  box: Box;
  role: Role;
  tokens: Token[];
}

const PAGE = { width: 1000, height: 1000 };
const widthOf = (box: Box): number => box[2] - box[0];
const heightOf = (box: Box): number => box[3] - box[1];
const gapAcross = (a: Box, b: Box): number => Math.max(a[0], b[0]) - Math.min(a[2], b[2]);
const gapDown = (a: Box, b: Box): number => Math.max(a[1], b[1]) - Math.min(a[3], b[3]);
const boundsOf = (items: readonly { box: Box }[]): Box => unionOf(items.map(({ box }) => box));

function clusters(boxes: readonly Box[], across: number, down: number): Box[] {
  let merged: Box[] = [];
  for (let box of boxes) {
    for (;;) {
      const isNear = (other: Box): boolean =>
        gapAcross(box, other) <= across && gapDown(box, other) <= down;
      const near = merged.filter(isNear);
      if (near.length === 0) break;
      merged = merged.filter((other) => !isNear(other));
      box = unionOf([box, ...near]);
    }
    merged.push(box);
  }
  return merged;
}

function linesOf(tokens: Token[]): Line[] {
  const rows: Token[][] = [];
  for (const token of tokens.sort((a, b) => a.box[0] - b.box[0])) {
    const row = rows.find((row) => {
      const last = row[row.length - 1].box;
      return (
        gapAcross(last, token.box) <= 13 &&
        -gapDown(last, token.box) > 0.5 * Math.min(heightOf(last), heightOf(token.box))
      );
    });
    if (row) row.push(token);
    else rows.push([token]);
  }
  return rows.map((tokens) => {
    const [[role]] = [...groupBy(tokens, ({ role }) => role)].sort(
      (a, b) => b[1].length - a[1].length,
    );
    return { box: boundsOf(tokens), role: role as Role, tokens };
  });
}

export function regionsOf(all: readonly Token[]): LabelledObject[] {
  const tokens = all.map((token) => ({ ...token, box: clipBox(token.box, PAGE) }));
  const boxesOf = (wanted: Role): Box[] =>
    tokens.filter(({ role }) => role === wanted).map(({ box }) => box);
  const floats = [
    ...clusters(boxesOf('figure'), 15, 15).map((box) => ({ label: 'figure', box })),
    ...clusters(boxesOf('table'), 40, 20).map((box) => ({ label: 'table', box })),
  ].filter(({ box }) => widthOf(box) > 30 && heightOf(box) > 15);
  const words = tokens.filter(
    ({ text, box }) =>
      !text.startsWith('##LT') &&
      areaOf(box) > 0 &&
      !floats.some((float) => overlapOf(float.box, box) > areaOf(box) / 2),
  );
  const blocks: Line[][] = [];
  for (const line of linesOf(words).sort((a, b) => a.box[1] - b.box[1])) {
    const block = blocks.find((block) => {
      const last = block[block.length - 1];
      const indents =
        line.role === 'text' && line.box[0] - last.box[0] > 10 && line.box[2] - last.box[2] > 10;
      return (
        last.role === line.role &&
        !indents &&
        gapAcross(last.box, line.box) < 0 &&
        gapDown(last.box, line.box) < 0.7 * heightOf(line.box)
      );
    });
    if (block) block.push(line);
    else blocks.push([line]);
  }
  const regions = blocks.filter(([{ role }]) => ['text', 'title', 'list'].includes(role));
  return [...floats, ...regions.map((block) => ({ label: block[0].role, box: boundsOf(block) }))];
}
