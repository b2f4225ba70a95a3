// Undoes the visual order of a line that holds Arabic or Hebrew: the Unicode bidirectional
// algorithm in reverse, for one level of left-to-right text and numbers within it.

interface Piece {
  text: string;
}

type Direction = 'rtl' | 'ltr' | 'number' | 'neutral';

const RTL_LETTER = /(?=\p{L})[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]/u;

export function isRightToLeft(text: string): boolean {
  return text >= '\u0590' && RTL_LETTER.test(text);
}

let arabicLigatures: Set<string> | undefined;

/**
 * PDFium reverses right-to-left text letter by letter, the letters of one glyph included, except
 * where the font names that glyph by one of Unicode's ligatures.
 */
export function spellLigature(letters: string): string {
  if (letters.length < 2 || !isRightToLeft(letters)) return letters;
  arabicLigatures ??= new Set(
    Array.from({ length: 0xfefd - 0xfb50 }, (_, at) =>
      String.fromCharCode(0xfb50 + at).normalize('NFKC'),
    ),
  );
  const reversed = [...letters].reverse().join('');
  return arabicLigatures.has(letters) && !arabicLigatures.has(reversed) ? letters : reversed;
}

function directionOf(text: string): Direction {
  if (RTL_LETTER.test(text)) return 'rtl';
  if (/\p{L}/u.test(text)) return 'ltr';
  return /\p{N}/u.test(text) ? 'number' : 'neutral';
}

/** Takes words and their pieces from left to right, and gives both in the order they are read. */
export function inLogicalOrder<T extends Piece>(words: T[][]): T[][] {
  const directions = words.map((word) => directionOf(word.map(({ text }) => text).join('')));
  const count = (direction: Direction): number => directions.filter((d) => d === direction).length;
  const strong = directions.filter((direction) => direction === 'rtl' || direction === 'ltr');
  const ends = strong[0] === strong.at(-1) ? strong[0] : undefined;
  const isRtlLine = ends === 'rtl' || (ends !== 'ltr' && count('rtl') >= count('ltr'));
  const [base, embedded] = isRtlLine ? (['rtl', 'ltr'] as const) : (['ltr', 'rtl'] as const);

  const inEmbedded = withinRuns(directions, embedded, base);
  // A number after a Latin word belongs with it, as in "ISO 9001".
  directions.forEach((direction, at) => {
    if (isRtlLine && direction === 'number' && inEmbedded[at - 1]) inEmbedded[at] = true;
  });
  const isLtr = inEmbedded.map((isEmbedded) => isEmbedded === isRtlLine);
  const spelt = words.map((word, at) => (isLtr[at] && !isRtlLine ? word : spell(word)));
  const ordered = reverseRuns(spelt, inEmbedded);
  return isRtlLine ? ordered.reverse() : ordered;
}

/** The pieces of a word in right-to-left text. Numbers and Latin letters keep their order. */
function spell<T extends Piece>(word: T[]): T[] {
  const directions = word
    .map(({ text }) => directionOf(text))
    .map((direction) => (direction === 'number' ? 'ltr' : direction));
  return reverseRuns(word, withinRuns(directions, 'ltr', 'rtl')).reverse();
}

/** Marks the items of direction `inner`, and what lies between two of them short of an `outer`. */
function withinRuns(directions: Direction[], inner: Direction, outer: Direction): boolean[] {
  const marks = directions.map(() => false);
  let start: number | undefined;
  directions.forEach((direction, at) => {
    if (direction === outer) start = undefined;
    if (direction !== inner) return;
    marks.fill(true, start ?? at, at + 1);
    start = at;
  });
  return marks;
}

function reverseRuns<T>(items: T[], marks: boolean[]): T[] {
  const result: T[] = [];
  let runStart = 0;
  items.forEach((item, at) => {
    if (marks[at]) result.splice(runStart, 0, item);
    else runStart = result.push(item);
  });
  return result;
}
