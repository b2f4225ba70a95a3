// CommonMark, with GitHub's tables.
import { printable } from '../../system/text.js';
import { type Block, gridOf, type Item } from './blocks.js';
import { blockReader } from './flow.js';
import { MARK, type Piece, type Writer, type WriterOptions } from './writer.js';

// Only what could be markup is escaped, since people and language models read the source too.
const INLINE =
  /[\\`*~<|]|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])|&(?=#?\w+;)|(?<=\])\(|(?<=[^\s(])\$/gu;
const LEADING = /^(?:[#>[]|[-+](?= |$)|[-=:](?=[-=: ]*$))|(?<=^\d+)[.)](?= |$)/;

function escapeInline(text: string): string {
  const escaped = printable(text).trim().replace(INLINE, '\\$&');
  // GitHub links a bare address, and would show the backslashes in it.
  return escaped.replace(/\S+/g, (word) =>
    word.includes('\\') ? word.replace(/:(?=\/\/)|(?<=www)\./gi, '\\$&') : word,
  );
}

function escapeLines(lines: readonly string[], indent = ''): string {
  return lines.map((line) => escapeInline(line).replace(LEADING, '\\$&')).join(`  \n${indent}`);
}

function tableOf(grid: string[][]): string {
  const [head, ...body] = grid.map((row) => row.map(escapeInline));
  return [head, head.map(() => '---'), ...body].map((row) => `| ${row.join(' | ')} |`).join('\n');
}

/** Writes the items of nested lists, each with the number that it has on the page. */
class Lists {
  private open: { number?: number; marker: string }[] = [];

  close(): void {
    this.open = [];
  }

  /** With the blank line before it, where one is needed. */
  add({ lines, number, depth }: Item): string {
    const before = this.open.at(depth);
    const follows = before !== undefined && before.number === (number && number - 1);
    // A renderer counts on from a list's first number, unless another delimiter starts a new list.
    const usedBracket = before?.number !== undefined && before.marker.endsWith(') ');
    const hasBracket = before?.number !== undefined && follows === usedBracket;
    const marker = number === undefined ? '- ' : `${number}${hasBracket ? ')' : '.'} `;
    const parents = this.open.slice(0, depth);
    const indent = ' '.repeat(parents.map((parent) => parent.marker).join('').length);
    const isTight = follows || (depth > 0 && (number ?? 1) === 1);
    this.open = [...parents, { number, marker }];
    const text = escapeLines(lines, indent + ' '.repeat(marker.length));
    return `${isTight ? '' : '\n'}${indent}${marker}${text}\n`;
  }
}

function pieceOf(block: Exclude<Block, Item>, source: string): Piece {
  switch (block.kind) {
    case 'heading':
      return `${'#'.repeat(block.level)} ${escapeInline(block.text).replace(/#$/, '\\#')}\n`;
    case 'text':
      return `${escapeLines(block.lines)}\n`;
    case 'table':
      return `${tableOf(gridOf(block.cells))}\n`;
    case 'failure':
      return `> **Error:** ${escapeInline(block.text)}\n`;
    case 'figure': {
      const { page, crop, lines } = block;
      const name = `Figure on page ${page}`;
      const words = lines.length > 0 ? `\n> ${escapeLines(lines, '> ')}\n` : '';
      const textWith = (address?: string): string =>
        `${address ? `![${name}](${urlOf(address)})` : `_${name}_`}\n${words}`;
      return { source, page, subject: { kind: 'figure', ...crop }, textWith };
    }
  }
}

function urlOf(path: string): string {
  return path.replace(/[^\p{L}\p{N}/._-]/gu, (sign) =>
    Buffer.from(sign).toString('hex').toUpperCase().replace(/../g, '%$&'),
  );
}

export function markdownWriter({ namesDocuments, folder }: WriterOptions = {}): Writer {
  const blocksOf = blockReader(namesDocuments);
  const lists = new Lists();

  const start = folder === undefined ? '' : `<!-- ${MARK} -->\n`;
  let isEmpty = start === '';
  return {
    start,
    write: (item) =>
      blocksOf(item).flatMap((block) => {
        const isFirst = isEmpty;
        isEmpty = false;
        if (block.kind === 'item') return [lists.add(block).slice(Number(isFirst))];
        lists.close();
        return [isFirst ? '' : '\n', pieceOf(block, item.source)];
      }),
  };
}
