import { heightOf, widthOf } from '../../documents/layout/measures.js';
import { areOneSize, endsSentence, markerOf, startsSmall } from './paragraphs.js';
import { type Line, type Passage, type Sheet, sizeOf } from './sheet.js';

/** Against the running text: type this large stands out by its size alone. */
const LARGE = 1.14;
const DEEPEST = 6;
/** Keeps the work for a page bounded, however long the document. */
const MOST_FONTS = 16;

/** Sizes from a text layer are exact, and tell a bold font from its regular one. */
const areOneFont = (a: number, b: number): boolean => Math.abs(a - b) < 0.003 * a;

/** Finds a document's headings, those that the detector missed too, and ranks them by size. */
export class Headings {
  private fonts: number[] = [];
  /** One for each level met so far. */
  private readonly sizes: number[] = [];

  learn({ passages }: Sheet): void {
    const lines = passages.flatMap(({ role, lines }) => (role === 'title' ? lines : []));
    const fonts = lines.filter(({ isOneFont, text }) => isOneFont && text.includes(' '));
    this.fonts = [...fonts.map(({ size }) => size), ...this.fonts]
      .filter((size, at, all) => all.findIndex((other) => areOneFont(size, other)) === at)
      .slice(0, MOST_FONTS);
  }

  /** Gives a splitter of the sheet's passages into headings, and the text between them. */
  splitterFor(sheet: Sheet): (passage: Passage) => { lines: Line[]; isHeading: boolean }[] {
    const prose = sheet.passages
      .filter(({ role, lines }) => role !== 'title' && lines.length > 3)
      .map(({ lines }) => sizeOf(lines));
    const fonts = this.fonts.filter(
      (font) => ![sheet.bodySize, ...prose].some((size) => areOneFont(font, size)),
    );
    const hasFont = (line: Line): boolean =>
      line.isOneFont && fonts.some((font) => areOneFont(font, line.size));
    return ({ role, lines, box }) => {
      // Type that is a little larger at the very top is a head, and up the side it is a stamp.
      const isHead = box[3] < 0.075 * sheet.height && sizeOf(lines) < 1.5 * sheet.bodySize;
      const isInBody = !isHead && heightOf(box) < 3 * widthOf(box);
      const differ = (a: Line, b: Line): boolean =>
        role === 'title' ? a.size > 1.25 * b.size : hasFont(a) !== hasFont(b);
      const runs: Line[][] = [];
      lines.forEach((line, at) => {
        if (at === 0 || differ(lines[at - 1], line)) runs.push([]);
        runs[runs.length - 1].push(line);
      });
      const parts: { lines: Line[]; isHeading: boolean }[] = [];
      runs.forEach((run, at) => {
        const [above, below] = [runs[at - 1]?.at(-1), runs.at(at + 1)?.[0]];
        const isApart = (!above || endsSentence(above)) && !(below && startsSmall(below));
        const isLarge = sizeOf(run) > LARGE * sheet.bodySize;
        const standsOut = hasFont(run[0]) || (isLarge && runs.length === 1);
        const isFound = role === 'title' || (role === 'text' && isInBody && isApart && standsOut);
        const isSmallPrint = sizeOf(run) < 0.75 * sheet.bodySize;
        const isHeading =
          isFound && !isSmallPrint && readsAsHeading(run, role === 'title', isLarge);
        const open = parts.at(-1);
        if (open && !open.isHeading && !isHeading) open.lines.push(...run);
        else parts.push({ lines: run, isHeading });
        if (isHeading) this.note(sizeOf(run));
      });
      return parts;
    };
  }

  /** From 1. Type no larger than the text is never the top level, and "2.1" is below "2". */
  levelOf(lines: readonly Line[], bodySize: number): number {
    const size = sizeOf(lines);
    const larger = this.sizes.filter((other) => other > size && !areOneSize(other, size));
    const numbers = /^\d{1,2}(\.\d{1,2})+/.exec(lines[0].text)?.[0].split('.').length ?? 1;

    const bySize = Math.max(1 + Math.min(larger.length, 3), size < LARGE * bodySize ? 2 : 1);
    return Math.min(DEEPEST, Math.max(bySize, numbers > 1 ? numbers + 1 : 1));
  }

  private note(size: number): void {
    if (size > 0 && !this.sizes.some((other) => areOneSize(other, size))) this.sizes.push(size);
  }
}

function readsAsHeading(lines: readonly Line[], isTitle: boolean, isLarge: boolean): boolean {
  const text = lines.map((line) => line.text).join(' ');
  if (lines.length > (isTitle ? 4 : 3) || text.length > 200 || !/\p{L}{2}/u.test(text))
    return false;
  if (isTitle && isLarge) return true;
  const marker = markerOf(text);
  if (startsSmall(lines[0]) || (marker && marker.number === undefined)) return false;
  const isSentence = text.endsWith('.') && (!isTitle || text.split(' ').length > 3);
  return !isSentence && !(isTitle ? /[,;]$/ : /[,;:]$/).test(text);
}
