import type { Region } from '../../src/analysis/regions.js';
import type { Word } from '../../src/documents/page.js';
import { type Box, unionOf } from '../../src/geometry/box.js';

export const PAGE = { width: 600, height: 800 };

export function region(box: Box, label = 'text'): Region {
  return { label, score: 0.9, box };
}

/** Sets text from (x, y) in words 30 wide and 10 high, with spaces of 3 and lines 12 apart. */
export function typeset(text: string, x: number, y: number): Word[] {
  return text.split('\n').flatMap((line, row) =>
    line.split(' ').map((word, at): Word => {
      const [left, top] = [x + 33 * at, y + 12 * row];
      return { text: word, box: [left, top, left + 30, top + 10] };
    }),
  );
}

/** Lines of distinct words. Seven words fill one of two columns. */
export function prose(name: string, lines: number, words = 7): string {
  const line = (row: number): string =>
    Array.from({ length: words }, (_, at) => `${name}${row * words + at}`).join(' ');
  return Array.from({ length: lines }, (_, row) => line(row)).join('\n');
}

export function around(words: readonly Word[]): Box {
  return unionOf(words.map(({ box }) => box));
}

export function mirrored<T extends { box: Box }>(item: T): T {
  const [x1, y1, x2, y2] = item.box;
  return { ...item, box: [PAGE.width - x2, y1, PAGE.width - x1, y2] };
}

/** As on a scan that is turned by some degrees about its centre. */
export function tilted<T extends { box: Box }>(item: T, degrees: number): T {
  const [sin, cos] = [Math.sin((degrees * Math.PI) / 180), Math.cos((degrees * Math.PI) / 180)];
  const [x1, y1, x2, y2] = item.box;
  const corner = (x: number, y: number): Box => {
    const left = 300 + cos * (x - 300) - sin * (y - 400);
    const top = 400 + sin * (x - 300) + cos * (y - 400);
    return [left, top, left, top];
  };
  return {
    ...item,
    box: unionOf([corner(x1, y1), corner(x2, y1), corner(x2, y2), corner(x1, y2)]),
  };
}
