// Tells a cell's next line from the next row, where no rule or wide space does.
import { medianOf, widthOf } from '../layout/measures.js';
import { type Entry, fullCountOf, isNumber, type Line } from './entries.js';
import { isLow } from './marks.js';

/** In text heights, from the middle of one line of a cell to the middle of the next. */
export const WIDEST_PITCH = 2.1;
/** With an `overflow` above this, an entry's first word might not have fitted on the line above. */
const FULL = 0.8;
const LOWER_CASE = /^\p{Ll}/u;

/** How a table's body is set. */
interface Setting {
  size: number;
  /** The entries of a line that leaves none out. */
  full: number;
  /** From one single-line row to the next; 0 if no two follow each other. */
  rowPitch: number;
}

/** It has a label and most of its values, as only one line of a row has. */
function isRecord({ entries }: Line, full: number): boolean {
  return entries[0].first === 0 && entries.length > Math.max(1, 0.5 * full);
}

function settingOf(body: readonly Line[], size: number): Setting {
  const full = fullCountOf(body);
  const pitches = body
    .slice(1)
    .flatMap((line, at) =>
      isRecord(line, full) && isRecord(body[at], full) ? [line.middle - body[at].middle] : [],
    );
  return { size, full, rowPitch: medianOf(pitches) };
}

/** The entries of the body that carry on from the one above. */
export function wrappedEntries(body: readonly Line[], size: number): Set<Entry> {
  const setting = settingOf(body, size);
  const wrapped = new Set<Entry>();
  for (const line of body) {
    const stacked = line.entries.flatMap((entry) => {
      const { above } = entry;
      return above && above.line.number >= body[0].number && mayFollow(entry, above, size)
        ? [{ entry, above }]
        : [];
    });
    const hasNewValues = stacked.some(({ entry, above }) => isNumber(entry) && isNumber(above));
    if (hasNewValues) continue;
    const midSentence = stacked.filter(
      ({ entry, above }) =>
        entry.overflow > FULL &&
        LOWER_CASE.test(entry.text) &&
        (wrapped.has(above) || /^\p{Lu}/u.test(above.text)),
    );
    const isMidSentence = line.entries.length > 1 && midSentence.length > 0.6 * line.entries.length;
    for (const { entry, above } of stacked) {
      if (!isMidSentence && !carriesOn(entry, above, setting)) continue;
      // A label between two records belongs to one of them: the lower, unless it hangs from the upper.
      const upper = !isMidSentence && wrapped.has(above) && above.above?.line;
      const joinsRecords = upper && isRecord(upper, setting.full) && isRecord(line, setting.full);
      if (joinsRecords && above.box[0] > entry.box[0] + size / 2) continue;
      if (joinsRecords) wrapped.delete(above);
      wrapped.add(entry);
    }
  }
  return wrapped;
}

function mayFollow(entry: Entry, above: Entry, size: number): boolean {
  const isClose = entry.line.middle - above.line.middle <= WIDEST_PITCH * size;
  const hasDash = isLow(entry.box, size) || isLow(above.box, size);
  return isClose && !hasDash && !above.text.endsWith(':');
}

function carriesOn(entry: Entry, above: Entry, { size, full, rowPitch }: Setting): boolean {
  const { line, box, first } = entry;
  // The other cells of the row stand half-way between the two.
  if (line.number > above.line.number + 1) return true;
  if (isRecord(line, full) && isRecord(above.line, full)) return false;
  const isSparse = line.entries.length <= 0.5 * full;
  // Values beside no label are a row of their own only if there are many.
  if (first > 0 && !isSparse) return false;
  if (line.entries[0].first > 0) return true;

  const indent = box[0] - above.box[0];
  if (first === 0 && indent < -size / 2) return false;
  if (line.middle - above.line.middle < 0.85 * rowPitch) return true;
  if (isSparse && isRecord(above.line, full) && indent > size / 2) return true;

  const width = widthOf(above.box);
  const isOneWord = above.lead >= width;
  if (isOneWord) return false;
  if (LOWER_CASE.test(entry.text) && !LOWER_CASE.test(above.text)) return true;
  return width > 5 * size && entry.overflow > FULL;
}
