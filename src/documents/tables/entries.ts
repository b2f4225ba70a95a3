// A table's lines, each cut into its columns.
import { type Box, unionOf } from '../../geometry/box.js';
import { medianOf, middleX, middleY, widthOf } from '../layout/measures.js';
import type { Columns } from './columns.js';
import { slotOf } from './dividers.js';
import type { Phrase } from './phrases.js';
import type { Sheet } from './rules.js';

/** One line of one cell, from column `first` to column `last`. */
export interface Entry extends Phrase {
  first: number;
  last: number;
  line: Line;
  /** The nearest entry over it. */
  above?: Entry;
  /** A rule runs between the two. */
  isRuledOff: boolean;
  /** How full the line above would have been with this entry's first word, as a share of its column. */
  overflow: number;
}

export interface Line {
  /** From 0. */
  number: number;
  middle: number;
  entries: Entry[];
  /** A rule runs between most of it and the line before. */
  isRuledOff: boolean;
}

/** Whether it starts with an entry of the first column, where rows have their labels. */
export const hasStub = ({ entries }: Line): boolean => entries[0].last === 0;

export const isNumber = ({ text }: Entry): boolean => /\d/.test(text) && !/\p{L}/u.test(text);

/** How many entries a line has that leaves none out. */
export function fullCountOf(lines: readonly Line[]): number {
  const counts = Uint32Array.from(lines, ({ entries }) => entries.length).sort();
  return counts[Math.floor(0.85 * counts.length)];
}

export function linesOfEntries(
  phrases: readonly Phrase[][],
  { dividers, areRuled }: Columns,
  sheet: Sheet,
): Line[] {
  const lowest: (Entry | undefined)[] = [];
  let previous = 0;
  const lines = phrases.map((own, number) => {
    const line: Line = {
      number,
      middle: medianOf(own.map(({ box }) => middleY(box))),
      entries: [],
      isRuledOff: false,
    };
    for (const phrase of own) addEntry(line, phrase, dividers, sheet.size);
    if (areRuled) widenToRules(line.entries, dividers, sheet);
    for (const entry of line.entries) {
      for (let column = entry.first; column <= entry.last; column++) {
        const above = lowest[column];
        if (above && above.line.number >= (entry.above?.line.number ?? 0)) entry.above = above;
        lowest[column] = entry;
      }
      entry.isRuledOff =
        !!entry.above && sheet.across.cut(spaceBetween(entry.above.box, entry.box));
    }
    const ruledOff = line.entries.filter(({ box }) =>
      sheet.across.cut([box[0], previous, box[2], line.middle]),
    );
    line.isRuledOff = ruledOff.length > line.entries.length / 2;
    previous = line.middle;
    return line;
  });
  measureOverflows(
    lines.flatMap(({ entries }) => entries),
    sheet.size,
  );
  return lines;
}

function measureOverflows(entries: readonly Entry[], size: number): void {
  const widths: number[] = [];
  for (const { first, last, box, leader = box } of entries) {
    if (first === last)
      widths[first] = Math.max(widths[first] ?? 0, widthOf(unionOf([box, leader])));
  }
  for (const entry of entries) {
    const { above, lead } = entry;
    if (above)
      entry.overflow = (widthOf(above.box) + size + lead) / (widths[above.first] ?? Infinity);
  }
}

/** Phrases that share a column are one entry. */
function addEntry(line: Line, phrase: Phrase, dividers: readonly number[], size: number): void {
  const { box, text, lead, leader } = phrase;
  const overhang = Math.min(size, widthOf(box)) / 2;
  const [first, last] = [slotOf(dividers, box[0] + overhang), slotOf(dividers, box[2] - overhang)];
  const previous = line.entries.at(-1);
  if (!previous || previous.last < first) {
    line.entries.push({
      box,
      text,
      lead,
      leader,
      first,
      last,
      line,
      isRuledOff: false,
      overflow: 0,
    });
    return;
  }
  previous.box = unionOf([previous.box, box]);
  previous.text = `${previous.text} ${text}`.trim();
  previous.last = Math.max(previous.last, last);
  previous.leader = leader;
}

/** An entry that is alone between two rules takes all the columns between them. */
function widenToRules(entries: Entry[], dividers: readonly number[], { down, size }: Sheet): void {
  entries.forEach((entry, at) => {
    const [x, y] = [middleX(entry.box), middleY(entry.box)];
    const from = at > 0 ? middleX(entries[at - 1].box) : 0;
    const to = at + 1 < entries.length ? middleX(entries[at + 1].box) : Infinity;
    const places = down
      .touching([from, y, to, y])
      .map(middleX)
      .sort((a, b) => a - b);
    const [left, right] = [
      places.findLast((place) => place < x),
      places.find((place) => place > x),
    ];
    if (left === undefined || right === undefined) return;
    entry.first = Math.min(entry.first, slotOf(dividers, left + size));
    entry.last = Math.max(entry.last, slotOf(dividers, right - size));
  });
}

/** As wide as the narrower of the two. */
function spaceBetween(upper: Box, lower: Box): Box {
  const [x1, , x2] = widthOf(upper) < widthOf(lower) ? upper : lower;
  return [x1, middleY(upper), x2, Math.max(middleY(upper), middleY(lower))];
}
