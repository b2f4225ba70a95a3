// Lines that rules or wide spaces gather into one row.
import { widthOf } from '../layout/measures.js';
import { type Entry, hasStub, type Line } from './entries.js';
import { isLow } from './marks.js';

/** Fewer could be a table's items and their total. */
const FEWEST_BANDS = 3;

/** The lines that have a wider space above them than the lines of a paragraph have. */
export function spacedOff(lines: readonly Line[], size: number): Set<Line> {
  const pitchOf = ({ number, middle }: Line): number => middle - lines[number - 1].middle;
  const later = lines.slice(1);
  const pitches = Float64Array.from(later.map(pitchOf).filter((pitch) => pitch > size)).sort();
  const close = Math.min(pitches[pitches.length >> 2] ?? Infinity, 2 * size);
  return new Set(later.filter((line) => pitchOf(line) > 1.25 * close));
}

/**
 * Cuts the body into bands, and gives those that are one row. Bands are rows, and not groups of
 * rows, if some column has one entry in most of them and hardly ever two, or if they are
 * the many bands of a ruled grid.
 */
export function rowBands(
  body: readonly Line[],
  startsBand: (line: Line) => boolean,
  isGrid: boolean,
  size: number,
): Line[][] {
  const bands: Line[][] = [];
  for (const line of body) {
    if (bands.length === 0 || startsBand(line)) bands.push([]);
    bands[bands.length - 1].push(line);
  }
  const tallies = talliesOf(bands);
  const least = Math.max(isGrid ? 1 : FEWEST_BANDS, 0.7 * bands.length);
  const hasKey = tallies.some(({ filled, entries }) => filled >= least && entries <= 1.2 * filled);
  if (!hasKey && !(isGrid && bands.length > FEWEST_BANDS)) return [];
  const columns = tallies.filter(({ filled }) => filled > bands.length / 2).length;
  return bands.filter((band) => !isGroupOfRows(band, columns, size));
}

/** For each column, its entries, and the bands in which it has any. */
function talliesOf(bands: readonly Line[][]): { entries: number; filled: number }[] {
  const tallies: { entries: number; filled: number; latest?: Line[] }[] = [];
  for (const band of bands) {
    for (const { first } of band.flatMap(({ entries }) => entries)) {
      const tally = (tallies[first] ??= { entries: 0, filled: 0 });
      if (tally.latest !== band) tally.filled++;
      tally.latest = band;
      tally.entries++;
    }
  }
  return tallies;
}

/** Values do not wrap, and neither does a label that had room for its next word. */
function isGroupOfRows(band: readonly Line[], columns: number, size: number): boolean {
  const isValue = ({ text, box }: Entry): boolean =>
    text
      ? text.replace(/\D/g, '').length >= text.length / 4
      : widthOf(box) < 6 * size && !isLow(box, size);
  const records = band.filter(
    ({ entries }) => entries.filter(isValue).length >= Math.max(2, entries.length / 2),
  );
  const complete = records.filter(({ entries }) => entries.length > 0.8 * columns);
  const hasNewLabel = ({ entries, middle }: Line): boolean => {
    const [{ first, above, isRuledOff, overflow }] = entries;
    if (first > 0 || !above || isRuledOff) return false;
    if (entries.length === 1 || above.line.entries.length === 1) return false;
    return overflow < 0.7 && middle - above.line.middle > 1.5 * size;
  };
  return (
    complete.length >= 2 || records.filter(hasStub).length >= 4 || band.slice(1).some(hasNewLabel)
  );
}
