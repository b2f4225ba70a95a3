// From pages to a document that reads straight through. Only a few pages are held at a time.
import type { AnalyzedPage, Field, StreamItem } from '../result.js';
import { type Block, type TableCell, withoutLeaders } from './blocks.js';
import { cropsOf } from './figures.js';
import { Headings } from './headings.js';
import { Spelling } from './hyphens.js';
import {
  areOneSize,
  continues,
  keepsBreak,
  markerOf,
  type Paragraph,
  paragraphsOf,
  startsSmall,
} from './paragraphs.js';
import { isRunning, type Marginal, marginalsOf } from './running-heads.js';
import { type Line, type Sheet, sheetOf, sizeOf } from './sheet.js';
import { failureOf } from './writer.js';

/** Left and right pages have their own heads, so a head recurs within this many pages. */
const REACH = 2;
/** These two bound what is held, and how far back a paragraph's start is sought. */
const MOST_PAGES_JOINED = 3;
const MOST_INTERRUPTIONS = 16;
const CAPTION = /^(fig(ure|\.)?|table|tab\.|abb(ildung|\.)) ?[\dIVX]+[.:]? /i;

/** A block whose text, or level, may still change with the pages to come. */
type Draft =
  | Paragraph
  | { kind: 'title'; lines: Line[]; bodySize: number; lastPage: number }
  | (Block & { lastPage: number });

/** The blocks of one document. */
export class Flow {
  private readonly spelling = new Spelling();
  private readonly headings = new Headings();
  private readonly ahead: Sheet[] = [];
  private readonly drafts: Draft[] = [];
  private marginals: Marginal[] = [];
  /** Where the markers of the open lists lie, from the outermost. */
  private indents: number[] = [];

  /** Takes the next page, and gives the blocks that are now final: after the last page, all. */
  push(item: StreamItem): Block[] {
    const failure = failureOf(item);
    if (failure === undefined) this.look(item.page as AnalyzedPage);
    const isBreak = failure !== undefined || !item.page || item.index === item.count - 1;
    const ready = this.ahead.splice(0, this.ahead.length - (isBreak ? 0 : REACH));
    for (const sheet of ready) this.read(sheet);
    const open = isBreak ? Infinity : (ready.at(-1)?.page.number ?? 0);
    const firstOpen = this.drafts.findIndex(({ lastPage }) => lastPage >= open);
    const final = this.drafts.splice(0, firstOpen < 0 ? Infinity : firstOpen);
    const blocks = final.map((draft) => this.finish(draft));
    return failure === undefined ? blocks : [...blocks, { kind: 'failure', text: failure }];
  }

  private look(page: AnalyzedPage): void {
    const sheet = sheetOf(page);
    this.ahead.push(sheet);
    this.spelling.learn(sheet.passages.map(({ lines }) => lines.map(({ text }) => text)));
    this.headings.learn(sheet);
    const pages = [...new Set(this.marginals.map((marginal) => marginal.page))].slice(-3 * REACH);
    const recent = this.marginals.filter((marginal) => marginal.page >= pages[0]);
    this.marginals = [...recent, ...marginalsOf(sheet)];
  }

  private read(sheet: Sheet): void {
    const { number: page, fields } = sheet.page;
    const lastPage = page;
    const running = this.marginals
      .filter((marginal) => marginal.page === page && isRunning(marginal, this.marginals))
      .map(({ passage }) => passage);
    const crops = cropsOf(sheet);
    const split = this.headings.splitterFor(sheet);
    for (const passage of sheet.passages.filter((own) => !running.includes(own))) {
      const { role, region } = passage;
      const [crop, lines] = [crops.get(passage), passage.lines.map(({ text }) => text)];
      if (crop) this.drafts.push({ kind: 'figure', page, crop, lines, lastPage });
      else if (lines.length === 0) continue;
      else if (region.cells && region.cells.length > 1)
        this.drafts.push({ kind: 'table', cells: region.cells, lastPage });
      else if (role === 'table') this.drafts.push({ kind: 'text', lines, lastPage });
      else {
        for (const part of split(passage)) {
          if (part.isHeading)
            this.drafts.push({ kind: 'title', ...part, bodySize: sheet.bodySize, lastPage });
          else this.addText(paragraphsOf(part.lines, role === 'list'), page);
        }
      }
    }
    if (fields?.length) this.drafts.push({ kind: 'table', cells: cellsOf(fields), lastPage });
  }

  private addText(texts: Line[][], page: number): void {
    texts.forEach((lines, at) => {
      const paragraph: Paragraph = { kind: 'paragraph', lines, page, lastPage: page };
      const start = at === 0 && this.startOf(paragraph);
      if (start) Object.assign(start, { lines: [...start.lines, ...lines], lastPage: page });
      else this.drafts.push(paragraph);
    });
  }

  /** The paragraph that `next` carries on, past any figures, tables, captions and footnotes. */
  private startOf(next: Paragraph): Paragraph | undefined {
    if (CAPTION.test(next.lines[0].text)) return undefined;
    const size = sizeOf(next.lines);
    for (const [skipped, draft] of this.drafts.slice(-MOST_INTERRUPTIONS).reverse().entries()) {
      if (draft.lastPage < next.page - 1 || draft.kind === 'title') return undefined;
      if (draft.kind !== 'paragraph') continue;
      const isCaption = CAPTION.test(draft.lines[0].text);
      const mayJoin = next.page - draft.page < MOST_PAGES_JOINED && !(isCaption && skipped > 0);
      if (mayJoin && continues(draft, next, skipped > 0)) return draft;
      const own = sizeOf(draft.lines);
      // A footnote goes on below the next column's text.
      const isAside = !areOneSize(own, size) && (own < size || startsSmall(next.lines[0]));
      if (!isAside && !isCaption) return undefined;
    }
    return undefined;
  }

  private finish(draft: Draft): Block {
    const marker = draft.kind === 'paragraph' ? markerOf(draft.lines[0].text) : undefined;
    if (!marker) this.indents = [];
    const join = (lines: string[]): string => this.spelling.join(lines);
    if (draft.kind === 'table') {
      const textOf = (text: string): string => join(withoutLeaders(text).split('\n'));
      const cells = draft.cells.map((cell) => ({ ...cell, text: textOf(cell.text) }));
      return { kind: 'table', cells };
    }
    if (draft.kind === 'title') {
      const level = this.headings.levelOf(draft.lines, draft.bodySize);
      return { kind: 'heading', level, text: join(draft.lines.map(({ text }) => text)) };
    }
    if (draft.kind !== 'paragraph') return draft;
    const runs: string[][] = [];
    draft.lines.forEach((line, at) => {
      if (at === 0 || keepsBreak(draft.lines[at - 1], line)) runs.push([]);
      runs[runs.length - 1].push(at === 0 ? line.text.slice(marker?.length) : line.text);
    });
    const lines = runs.map(join);
    if (!marker) return { kind: 'text', lines };
    return { kind: 'item', lines, number: marker.number, depth: this.depthOf(draft.lines[0]) };
  }

  private depthOf({ box: [left], size }: Line): number {
    // A list that goes on in another column starts there at the depth that it had.
    const step = left - (this.indents.at(-1) ?? left);
    if (Math.abs(step) > 10 * size) this.indents = this.indents.map((indent) => indent + step);
    this.indents = [...this.indents.filter((indent) => indent < left - 0.7 * size), left];
    return this.indents.length - 1;
  }
}

function cellsOf(fields: readonly Field[]): TableCell[] {
  return [{ key: 'Field', value: 'Value' }, ...fields].flatMap(({ key, value }, row) =>
    [key, value].map((text, column) => ({ row, column, rowSpan: 1, columnSpan: 1, text })),
  );
}

/** Gives the blocks of one document after another. */
export function blockReader(namesDocuments = false): (item: StreamItem) => Block[] {
  let flow = new Flow();
  return (item) => {
    if (item.page && item.index > 0) return flow.push(item);
    flow = new Flow();
    const name: Block[] = namesDocuments ? [{ kind: 'heading', level: 1, text: item.source }] : [];
    return [...name, ...flow.push(item)];
  };
}
