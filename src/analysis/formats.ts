// Each format turns one item of a stream into text, so that no document is ever held whole.
import { printable } from '../system/text.js';
import type { PageResult, StreamItem } from './result.js';

export type Formatter = (item: StreamItem) => string;

/** One JSON line for each document. */
export const formatJsonLines: Formatter = (item) => {
  if (!item.page) return `${JSON.stringify({ source: item.source, error: item.error })}\n`;
  const { source, page, index, count } = item;
  const before = index === 0 ? `{"source":${JSON.stringify(source)},"pages":[` : ',';
  return before + JSON.stringify(page) + (index === count - 1 ? ']}\n' : '');
};

function describePage({ error, class: found, regions, words }: PageResult): string {
  if (error) return 'failed';
  const start = words
    ?.slice(0, 12)
    .map(({ text }) => text)
    .join(' ');
  const parts = [
    found && `${found.label.padEnd(22)} ${(100 * found.score).toFixed(0).padStart(3)}%`,
    regions && `${String(regions.length).padStart(4)} regions`,
    words && `${String(words.length).padStart(5)} words`,
    start && (start.length > 32 ? `${[...start].slice(0, 31).join('')}…` : start),
  ];
  return printable(parts.filter(Boolean).join('  '));
}

/** A line for each page, for people to read. */
export const formatSummary: Formatter = (item) => {
  if (!item.page) return '';
  const title = item.index === 0 ? `${printable(item.source)}\n` : '';
  return `${title}  page ${String(item.page.number).padEnd(3)} ${describePage(item.page)}\n`;
};
