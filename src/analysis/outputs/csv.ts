import { stringify } from 'csv-stringify/sync';
import { gridOf, withoutLeaders } from './blocks.js';
import { roleOf } from './sheet.js';
import { failureOf, type Writer } from './writer.js';

const FORMULA = /^\s*[=+\-@＝＋－＠]|^[\t\r]/;
/** A signed amount, or the dash that stands for none. */
const HARMLESS = /^([-+] ?\p{Sc}?\.?\d[\d.,' ]*(e[-+]?\d+)?[%\p{Sc}]?|-+)$/iu;

/** The apostrophe has a spreadsheet show the cell, where it would run it. */
const inert = (text: string): string =>
  FORMULA.test(text) && !HARMLESS.test(text) ? `'${text}` : text;

const csvOf = (rows: (string | number | undefined)[][]): string =>
  stringify(rows, { cast: { string: inert }, quoted_match: /[\r;\t]/ });

/** Each table under a row that names it, with an empty line before the next. */
export function tablesWriter(): Writer {
  let [written, tables] = [0, 0];
  const section = (title: string, grid: string[][] = []): string => {
    const heading = [title, ...(grid.at(0) ?? []).slice(1).map(() => '')];
    const rows = grid.map((row) => row.map(withoutLeaders));
    return (written++ > 0 ? '\n' : '') + csvOf([heading, ...rows]);
  };
  return {
    write(item) {
      const { source, page } = item;
      if (!page || item.index === 0) tables = 0;
      const failure = failureOf(item);
      if (failure !== undefined) return [section(`Table missing: ${failure}`)];
      return (page?.regions ?? [])
        .filter((region) => roleOf(region) === 'table')
        .map(({ cells, text }) => {
          const title = `Table ${++tables} on page ${page?.number}${source && ` of ${source}`}`;
          const lines = (text ?? '').split('\n').map((line) => [line]);
          return section(title, cells && cells.length > 1 ? gridOf(cells) : lines);
        });
    },
  };
}

/** A row for each field, and for each page or document that failed. */
export function fieldsWriter(): Writer {
  return {
    start: csvOf([['source', 'page', 'key', 'value', 'score', 'error']]),
    write({ source, page, error = page?.error }) {
      if (error !== undefined) return [csvOf([[source, page?.number, '', '', '', error]])];
      const fields = page?.fields ?? [];
      return [
        csvOf(fields.map(({ key, value, score }) => [source, page?.number, key, value, score, ''])),
      ];
    },
  };
}
