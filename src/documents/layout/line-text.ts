import { middleX, type PlacedWord } from './measures.js';
import { directionOf } from './reading-frame.js';

/** Each line's words come from the left of the reading frame. */
export function textOf(lines: readonly (readonly PlacedWord[])[], isMirrored: boolean): string {
  const spell = (line: readonly PlacedWord[]): string =>
    inLogicalOrder(line, isMirrored ? -1 : 1)
      .map(({ text }) => text)
      .join(' ');
  return lines.map(spell).join('\n');
}

function inLogicalOrder(line: readonly PlacedWord[], page: 1 | -1): readonly PlacedWord[] {
  const directions = new Set(line.map(({ text }) => directionOf(text)));
  if (page === 1 && !directions.has(-1)) return line;
  const given = [...line].sort((a, b) => a.given - b.given);
  if (isConsistent(given, page)) return given;
  const isForeign = directions.has(page === 1 ? -1 : 1) && !directions.has(page);
  return isForeign ? [...line].reverse() : reverseForeignRuns(line, page);
}

/** Whether the words were given together, and neighbours of one script advance its way. */
function isConsistent(given: readonly PlacedWord[], page: 1 | -1): boolean {
  return given.slice(1).every((word, at) => {
    const previous = given[at];
    const direction = directionOf(word.text);
    const advance = page * (middleX(word.box) - middleX(previous.box));
    const isAgainst = direction === directionOf(previous.text) && direction * advance < 0;
    return word.given === previous.given + 1 && !isAgainst;
  });
}

/** A phrase in a script that runs against the page's keeps its own order, with numbers inside it. */
function reverseForeignRuns(line: readonly PlacedWord[], page: 1 | -1): PlacedWord[] {
  const ordered = [...line];
  const directions = line.map(({ text }) => directionOf(text));
  for (let start = 0; start < line.length; start++) {
    if (directions[start] !== -page) continue;
    let last = start;
    for (let at = start; at < line.length && directions[at] !== page; at++) {
      if (directions[at] !== 0) last = at;
    }
    for (let at = start; at <= last; at++) ordered[at] = line[start + last - at];
    start = last;
  }
  return ordered;
}
