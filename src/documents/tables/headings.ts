// Where a table's headings end.
import { type Entry, fullCountOf, hasStub, isNumber, type Line } from './entries.js';

/** How many lines of headings may follow the first that has a stub. */
const MOST_LINES = 5;

/** The number of the first line below the headings. `spaced` lines have a wide space above them. */
export function bodyStartOf(lines: readonly Line[], spaced: ReadonlySet<Line>): number {
  // Whole numbers may be years, which head columns.
  const isAmount = (entry: Entry): boolean => isNumber(entry) && /\d[.,]\d/.test(entry.text);
  const hasAmounts = ({ entries }: Line): boolean =>
    entries.filter(isAmount).length >= entries.length / 2;
  const start = startByLayout(lines, spaced);
  return lines.slice(1, start).find(hasAmounts)?.number ?? start;
}

/** Headings leave the first column blank, or else are set off from what is below them. */
function startByLayout(lines: readonly Line[], spaced: ReadonlySet<Line>): number {
  const isTitle = ({ entries, number }: Line): boolean =>
    entries.length === 1 && number + 1 < lines.length && !hasStub(lines[number + 1]);
  const stub = lines.find((line) => hasStub(line) && !isTitle(line));
  if (!stub) return 1;
  if (stub.number > 0 && (stub.isRuledOff || spaced.has(stub))) return stub.number;

  const full = fullCountOf(lines);
  const looksLikeRow = (line: Line): boolean => hasStub(line) && line.entries.length > full / 2;
  const endsHeadings = (end: Line): boolean =>
    lines.slice(stub.number, end.number).filter(looksLikeRow).length <= 2;
  const next = lines.slice(stub.number + 1, stub.number + 1 + MOST_LINES);
  const ruled = next.find((line) => line.isRuledOff);
  if (ruled && endsHeadings(ruled)) {
    // Units may stand under the rule, on lines of their own.
    const labelled = next.find(
      ({ number, entries }) => number >= ruled.number && entries[0].first === 0,
    );
    const isLower = labelled && labelled.entries[0].box[1] > ruled.entries[0].box[3];
    return (isLower ? labelled : ruled).number;
  }
  const apart = next.find((line) => spaced.has(line));
  return apart && endsHeadings(apart) ? apart.number : Math.max(stub.number, 1);
}
