// Where a table's columns part.
import { heightOf, middleX, widthOf } from '../layout/measures.js';
import { coverOf, dividersOf, drawnDividers, type Interval, slotOf } from './dividers.js';
import type { Phrase } from './phrases.js';
import type { Sheet } from './rules.js';

/** In text heights. A narrower gap may be a space in justified text. */
const WIDE_GAP = 1.5;

export interface Columns {
  dividers: number[];
  /** Whether rules, and not white space, part the columns. */
  areRuled: boolean;
}

export function columnsOf(
  lines: readonly Phrase[][],
  { size, down }: Sheet,
  width: number,
): Columns {
  const boxes = lines.flat().map(({ box }) => box);
  const solids = boxes.map(([left, , right]): Interval => [left + 1, right - 1]);
  const gaps = lines.flatMap((line) =>
    line.slice(1).map(({ box: [next] }, at): Interval => {
      const { box, leader = box } = line[at];
      return [Math.min(leader[2], next - size), next];
    }),
  );
  // The side of a shaded patch, or a stroke of a large letter, has writing above and below it.
  const cover = coverOf(solids, [0, width]);
  const rules = down.boxes.filter(
    (rule) => heightOf(rule) > 1.5 * size * cover[Math.round(middleX(rule))],
  );
  const drawn = drawnDividers(rules, 0, boxes);

  const open = gaps.filter(([from, to]) => slotOf(drawn, from) === slotOf(drawn, to));
  const wide = open.filter(([from, to]) => to - from > WIDE_GAP * size);
  const ruled = gaps.length - open.length;
  const areRuled = ruled > 3 * wide.length;
  // Between rules, white space must part half as many lines as a rule does.
  const least = areRuled ? Math.max(2, ruled / drawn.length / 2) : 0;
  const worthOf = (parted: number, cut: number): number => parted - cut - least;
  const dividers = dividersOf({ length: width, narrowest: size, gaps, solids, drawn, worthOf });
  return { dividers: withoutSignColumns(dividers, new Set(drawn), lines, size), areRuled };
}

/** A column of single characters without a heading holds the currency signs of the next, unread. */
function withoutSignColumns(
  dividers: number[],
  drawn: ReadonlySet<number>,
  lines: readonly Phrase[][],
  size: number,
): number[] {
  const isReal = dividers.map((at, column) => column === 0 || drawn.has(at));
  for (const line of lines) {
    line.forEach(({ box, text }, at) => {
      const column = slotOf(dividers, box[0]);
      if (column < slotOf(dividers, box[2])) return;
      const next = line.at(at + 1);
      const isFollowed = next && slotOf(dividers, next.box[0]) <= column + 1;
      const maybeSign = line !== lines[0] && widthOf(box) <= size && !/^\d$/.test(text);
      if (!isFollowed || !maybeSign) isReal[column] = true;
    });
  }
  return dividers.filter((_, column) => isReal[column]);
}
