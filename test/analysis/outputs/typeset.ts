// Made-up results, with words set as a typewriter would: each letter half as wide as it is high.
import { micromark } from 'micromark';
import { gfm, gfmHtml } from 'micromark-extension-gfm';
import { unionOf } from '../../../src/geometry/box.js';

/** `text` has a line for each line of the region. Spaces at a line's start indent it. */
export function set(text, x, y, { label = 'text', size = 10, ...rest } = {}) {
  const lines = text.split('\n');
  const words = lines.flatMap((line, row) =>
    [...line.matchAll(/[^ ]+/g)].map(({ 0: word, index }) => {
      const [left, top] = [x + (index * size) / 2, y + 1.2 * size * row];
      return { text: word, box: [left, top, left + (word.length * size) / 2, top + size] };
    }),
  );
  const box = unionOf(words.map((word) => word.box));
  const spelt = lines.map((line) => line.trim()).join('\n');
  return { region: { label, score: 0.9, box, text: spelt, ...rest }, words };
}

export function documentOf(...pages) {
  return {
    source: 'made-up.pdf',
    pages: pages.map((parts, at) => ({
      number: at + 1,
      width: 600,
      height: 800,
      unit: 'pt',
      regions: parts.map(({ region }) => region),
      words: parts.flatMap(({ words }) => words),
    })),
  };
}

/** `[row, column, text, rowSpan, columnSpan]` for each cell. */
export function table(...cells) {
  return set('a table', 50, 400, {
    label: 'table',
    cells: cells.map(([row, column, text, rowSpan = 1, columnSpan = 1]) => ({
      row,
      column,
      rowSpan,
      columnSpan,
      box: [0, 0, 1, 1],
      text,
    })),
  });
}

/** As GitHub would, but with raw HTML let through, so that any shows. */
export const renderMarkdown = (markdown) =>
  micromark(markdown, {
    allowDangerousHtml: true,
    extensions: [gfm()],
    htmlExtensions: [gfmHtml()],
  });
