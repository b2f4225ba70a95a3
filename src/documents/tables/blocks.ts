// Joins the lines of a cell whose text wraps.
import { type Box, unionOf } from '../../geometry/box.js';
import { rowBands, spacedOff } from './bands.js';
import type { Interval } from './dividers.js';
import type { Entry, Line } from './entries.js';
import { bodyStartOf } from './headings.js';
import { WIDEST_PITCH, wrappedEntries } from './wrapping.js';

/** The writing of one cell. */
export interface Block {
  box: Box;
  /** The columns that it takes. */
  first: number;
  last: number;
  isHeading: boolean;
  /** Rules close its row, above and below. */
  isBoxed: boolean;
}

/** `gaps` lie between each block and the next one down. */
export function blocksOf(
  lines: readonly Line[],
  areColumnsRuled: boolean,
  size: number,
): { blocks: Block[]; gaps: Interval[] } {
  const spaced = spacedOff(lines, size);
  const start = bodyStartOf(lines, spaced);
  const body = lines.slice(start);
  const ruled = rowBands(body, (line) => line.isRuledOff, areColumnsRuled, size);
  const isSetOff = (line: Line): boolean => line.isRuledOff || spaced.has(line);
  const bands = ruled.length > 0 ? ruled : rowBands(body, isSetOff, false, size);
  const bandOf = new Map(bands.flatMap((band) => band.map((line) => [line, band] as const)));
  const wrapped = wrappedEntries(body, size);

  const continues = (entry: Entry, above: Entry): boolean => {
    if (entry.isRuledOff || above.leader) return false;
    // A heading over several columns is not the first line of any of them.
    const isSibling = (other: Entry): boolean => other !== entry && other.above === above;
    if (above.last > above.first && entry.line.entries.some(isSibling)) return false;
    const band = bandOf.get(entry.line);
    if (band && band === bandOf.get(above.line)) return true;
    if (entry.line.number >= start) return wrapped.has(entry);
    const isClose = entry.line.middle - above.line.middle < WIDEST_PITCH * size;
    return areColumnsRuled || (isClose && above.last - above.first <= entry.last - entry.first);
  };

  const gaps: Interval[] = [];
  const owners = new Map<Entry, Block>();
  for (const entry of lines.flatMap(({ entries }) => entries)) {
    const { box, first, last, above, line } = entry;
    const owner = above && continues(entry, above) ? owners.get(above) : undefined;
    if (owner) owner.box = unionOf([owner.box, box]);
    else if (above)
      gaps.push([Math.min(above.box[3], box[1]) - 1, Math.max(above.box[3], box[1]) + 1]);
    const isHeading = line.number < start;
    const isBoxed = isHeading || (bands === ruled && bandOf.has(line));
    owners.set(entry, owner ?? { box, first, last, isHeading, isBoxed });
  }
  return { blocks: [...new Set(owners.values())], gaps };
}
