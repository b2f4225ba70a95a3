// Joins ink and words into phrases: stretches of one line that belong to one cell.
import { BoxIndex } from '../../geometry/box-index.js';
import { type Box, unionOf } from '../../geometry/box.js';
import { clustersOf } from '../layout/clusters.js';
import { linesOf } from '../layout/lines.js';
import {
  boundsOf,
  gapX,
  gapY,
  grow,
  heightOf,
  middleY,
  type Placed,
  widthOf,
} from '../layout/measures.js';
import type { Word } from '../page.js';
import { isLow, marksOf } from './marks.js';
import type { Sheet } from './rules.js';

export interface Phrase extends Placed {
  /** What was read there, which on a poor scan may be nothing. */
  text: string;
  /** The width of its first word. */
  lead: number;
  /** Dots lead from it to the next column. */
  leader?: Box;
}

/** In text heights. */
const WIDEST_SPACE = 0.7;
const LEADER = /^[.·…_]{2,}$|^[.·]$/;
const OPENS = /^(\p{Lu}{0,3}\p{Sc}|[•▪●◦(±<>≤≥])$/u;
const CLOSES = /^[%)*]+$/;

/** Line by line, each from the left. */
export function phrasesOf(ink: readonly Box[], words: readonly Word[], sheet: Sheet): Phrase[][] {
  const { size, down } = sheet;
  const written = words.filter(({ text }) => !LEADER.test(text));
  const { writing, leaders } = marksOf(ink, written, sheet);
  const marks = [...writing, ...spacesOf(written, sheet)].map((box) => ({ box }));

  const space = WIDEST_SPACE * size;
  const areLinked = (a: Box, b: Box): boolean =>
    -gapY(a, b) >= 0.5 * Math.min(heightOf(a), heightOf(b)) && !down.cut(between(a, b));
  const phrases = clustersOf(marks, marks, (box) => grow(box, space, 0), areLinked).map(
    (cluster): Phrase => ({ box: boundsOf(cluster), text: '', lead: leadOf(cluster, size) }),
  );

  const index = new BoxIndex(phrases.map(({ box }) => box));
  for (const { text, box } of written.toSorted((a, b) => a.box[0] - b.box[0])) {
    const [at] = index.touching([box[0], middleY(box), box[2], middleY(box)]);
    if (at !== undefined) phrases[at].text = `${phrases[at].text} ${text}`.trim();
  }
  for (const leader of leaders) {
    const [at] = index.touching([leader[0] - 2 * size, leader[1], leader[0], leader[1]]);
    if (at !== undefined) phrases[at].leader = leader;
  }
  // Specks from compression look like dashes, but have no writing beside them.
  const isWritten = (line: Phrase[]): boolean => line.some(({ box }) => !isLow(box, size));
  return linesOf(phrases)
    .filter(isWritten)
    .map((line) => joinSigns(line, sheet));
}

/** The space between two boxes on one line. */
function between(a: Box, b: Box): Box {
  const [x1, x2] = [Math.min(a[2], b[2]), Math.max(a[0], b[0])];
  return [Math.min(x1, x2), Math.max(a[1], b[1]), Math.max(x1, x2), Math.min(a[3], b[3])];
}

/** A typewriter's spaces are as wide as its letters, which is wider than many a gap between columns. */
function spacesOf(words: readonly Word[], { size, down }: Sheet): Box[] {
  const letterWidth = ({ text, box }: Word): number => widthOf(box) / text.length;
  return linesOf(words).flatMap((line) =>
    line.slice(1).flatMap((word, at): Box[] => {
      const last = line[at];
      const [narrow, wide] = [letterWidth(last), letterWidth(word)].sort((a, b) => a - b);
      const isSpace = wide < 1.15 * narrow && gapX(last.box, word.box) < 1.15 * narrow;
      const [left, y, right] = [last.box[2], middleY(word.box), word.box[0]];
      const space = grow([left, y, right, y], 0, size / 4);
      const isText = /\p{L}/u.test(last.text + word.text);
      return isSpace && isText && right - left > size / 2 && !down.cut(grow(space, size / 4, 0))
        ? [space]
        : [];
    }),
  );
}

function leadOf(marks: Placed[], size: number): number {
  const [first, ...others] = marks.map(({ box }) => box).sort((a, b) => a[0] - b[0]);
  let word = first;
  for (const box of others) if (gapX(word, box) < 0.4 * size) word = unionOf([word, box]);
  return widthOf(word);
}

function belongTogether(before: string, after: string): boolean {
  if (OPENS.test(before)) return !OPENS.test(after);
  return CLOSES.test(after) && /\d$/.test(before);
}

/** A currency sign or a bullet that is set apart belongs to what follows it. */
function joinSigns(line: readonly Phrase[], { down }: Sheet): Phrase[] {
  const joined: Phrase[] = [];
  for (const phrase of line) {
    const last = joined.at(-1);
    if (
      last &&
      belongTogether(last.text, phrase.text) &&
      !down.cut(between(last.box, phrase.box))
    ) {
      joined[joined.length - 1] = {
        ...phrase,
        box: boundsOf([last, phrase]),
        text: `${last.text} ${phrase.text}`,
      };
    } else joined.push(phrase);
  }
  return joined;
}
