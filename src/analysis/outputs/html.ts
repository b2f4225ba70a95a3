// One file that loads nothing: its style and its pictures are in it.
import { basename } from 'node:path';
import { printable } from '../../system/text.js';
import { type Block, gridOf, type Item, type TableCell } from './blocks.js';
import { blockReader } from './flow.js';
import { MARK, type Piece, type Writer, type WriterOptions } from './writer.js';

const START = `<!doctype html>
<!-- ${MARK} -->
<html>
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<style>
:root { color-scheme: light dark; }
body { max-width: 48rem; margin: 2rem auto; padding: 0 1rem; font: 1rem/1.55 system-ui, sans-serif; overflow-wrap: break-word; }
h1, h2, h3, h4, h5, h6 { margin: 1.6em 0 0.5em; line-height: 1.25; }
.table { margin: 1em 0; overflow-x: auto; }
table { border-collapse: collapse; font-size: 0.9em; }
th, td { padding: 0.25em 0.6em; border: 1px solid #8886; text-align: start; vertical-align: top; }
th { background: #8882; }
figure { margin: 1.5em 0; }
img { max-width: 100%; max-height: 60rem; }
figcaption { font-size: 0.85em; opacity: 0.75; }
.error { padding: 0.5em 1em; border-left: 4px solid #c33; background: #c332; }
</style>
`;

const ENTITIES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;' };
const escape = (text: string): string =>
  printable(text).replace(/[&<>"]/g, (sign) => ENTITIES[sign]);
const escapeLines = (lines: readonly string[]): string => lines.map(escape).join('<br>\n');

function tableOf(cells: readonly TableCell[]): string {
  // Each place holds its tag, or nothing if a cell from above or from the left covers it.
  const rows = gridOf(cells).map((row) => row.map(() => '<td></td>'));
  for (const { row, column, rowSpan, columnSpan, text } of cells) {
    for (const covered of rows.slice(row, row + rowSpan))
      covered.fill('', column, column + columnSpan);
    const tag = row === 0 ? 'th' : 'td';
    const down = rowSpan > 1 ? ` rowspan="${rowSpan}"` : '';
    const across = columnSpan > 1 ? ` colspan="${columnSpan}"` : '';
    rows[row][column] = `<${tag}${down}${across}>${escape(text)}</${tag}>`;
  }
  const body = rows.map((row) => `<tr>${row.join('')}</tr>\n`).join('');
  return `<div class="table"><table dir="auto">\n${body}</table></div>\n`;
}

/** Opens and closes nested lists around their items. */
class Lists {
  private readonly open: string[] = [];

  closeTo(depth: number): string {
    const closed = this.open.splice(depth).reverse();
    return closed.map((tag) => `</li></${tag}>\n`).join('');
  }

  add({ lines, number, depth }: Item): string {
    const tag = number === undefined ? 'ul' : 'ol';
    const follows = this.open[depth] === tag;
    const closing = this.closeTo(follows ? depth + 1 : depth);
    if (!follows) this.open.push(tag);
    const value = number === undefined ? '' : ` value="${number}"`;
    const opening = follows ? '</li>' : `<${tag} dir="auto">`;
    return `${closing}${opening}\n<li${value}>${escapeLines(lines)}`;
  }
}

function pieceOf(block: Exclude<Block, Item>, source: string): Piece {
  switch (block.kind) {
    case 'heading':
      return `<h${block.level} dir="auto">${escape(block.text)}</h${block.level}>\n`;
    case 'text':
      return `<p dir="auto">${escapeLines(block.lines)}</p>\n`;
    case 'table':
      return tableOf(block.cells);
    case 'failure':
      return `<p class="error">${escape(block.text)}</p>\n`;
    case 'figure': {
      const { page, crop, lines } = block;
      const name = `Figure on page ${page}`;
      const words = lines.length > 0 ? `<figcaption>${escapeLines(lines)}</figcaption>` : '';
      const textWith = (address?: string): string => {
        const picture = address ? `<img alt="${name}" src="${address}">` : `<em>${name}</em>`;
        return `<figure>${picture}${words}</figure>\n`;
      };
      return { source, page, subject: { kind: 'figure', ...crop }, textWith };
    }
  }
}

export function htmlWriter({ namesDocuments }: WriterOptions = {}): Writer {
  const blocksOf = blockReader(namesDocuments);
  const lists = new Lists();
  let hasBody = false;
  const openBody = (title: string): string => {
    if (hasBody) return '';
    hasBody = true;
    return `<title>${escape(title || 'Document')}</title>\n</head>\n<body>\n`;
  };
  return {
    start: START,
    write: (item) => [
      openBody(namesDocuments ? 'Documents' : basename(item.source)),
      ...blocksOf(item).flatMap((block) =>
        block.kind === 'item' ? lists.add(block) : [lists.closeTo(0), pieceOf(block, item.source)],
      ),
    ],
    end: () => `${openBody('')}${lists.closeTo(0)}</body>\n</html>\n`,
  };
}
