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

const FIELDS_SHOWN = 5;

function shortened(text: string, room = 32): string {
  return text.length > room ? `${[...text].slice(0, room - 1).join('')}…` : text;
}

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
    start && shortened(start),
  ];
  return printable(parts.filter(Boolean).join('  '));
}

/** A line for each page, and its first fields, for people to read. */
export const formatSummary: Formatter = (item) => {
  if (!item.page) return '';
  const title = item.index === 0 ? `${printable(item.source)}\n` : '';
  const { number, fields = [] } = item.page;
  const rows = fields
    .slice(0, FIELDS_SHOWN)
    .map(({ key, value }) => `${shortened(key)}: ${shortened(value, 64)}`);
  if (fields.length > FIELDS_SHOWN) rows.push(`and ${fields.length - FIELDS_SHOWN} more fields`);
  const details = rows.map((row) => `           ${printable(row)}\n`).join('');
  return `${title}  page ${String(number).padEnd(3)} ${describePage(item.page)}\n${details}`;
};
