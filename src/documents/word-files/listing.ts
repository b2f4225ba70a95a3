import type { Box, Size } from '../../geometry/box.js';
import { InputError } from '../../system/errors.js';
import type { Word } from '../page.js';

/** What a word file says of one page, in the file's own coordinates. */
export interface ListedPage {
  /** From 1. */
  number: number;
  words: Word[];
  /** The page's size in those coordinates, or `fractions` if they run from 0 to 1 on any page. */
  size?: Size | 'fractions';
  /** For a physical unit, which places the words even without a size. */
  unitsPerInch?: number;
}

/** What a word file says of one document. */
export interface Listing {
  /** The document's path, in a format that can hold several. */
  source?: string;
  pages: ListedPage[];
}

/** The file is something else altogether, as opposed to a word file with a fault. */
export class NotWordFile extends InputError {}

export function unknownFormat(): NotWordFile {
  return new NotWordFile(
    'not a word file: give hOCR, ALTO, Tesseract TSV, SROIE lines, or JSON from Textract, Azure, FUNSD or Pagewise',
  );
}

/** Some writers put zeros where they do not know the size. */
export function statedSize(width = 0, height = 0): Size | undefined {
  return width > 0 && height > 0 ? { width, height } : undefined;
}

/** The box around the points `[x, y, x, y, ...]`. */
export function boxAround(points: readonly number[]): Box {
  const least = (a: number, b: number): number => Math.min(a, b);
  const most = (a: number, b: number): number => Math.max(a, b);
  const xs = points.filter((_, index) => index % 2 === 0);
  const ys = points.filter((_, index) => index % 2 === 1);
  return [xs.reduce(least), ys.reduce(least), xs.reduce(most), ys.reduce(most)];
}

/** Shares a line's width among its words by their numbers of characters. */
export function splitLine(line: string, [x1, y1, x2, y2]: Box): Word[] {
  const texts = line.normalize().match(/\S+/g) ?? [];
  const length = [...texts.join(' ')].length;
  const at = (characters: number): number => x1 + ((x2 - x1) * characters) / length;
  let start = 0;
  return texts.map((text) => {
    const end = start + [...text].length;
    const box: Box = [at(start), y1, at(end), y2];
    start = end + 1;
    return { text, box };
  });
}

/** The page of that number, which is added if it is new. */
export function pageAt(pages: Map<number, ListedPage>, number: number): ListedPage {
  const page = pages.get(number) ?? { number, words: [] };
  pages.set(number, page);
  return page;
}
