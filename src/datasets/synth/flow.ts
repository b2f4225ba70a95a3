// Fills columns with blocks, in the mix that suits the kind of page.
import type { Random } from '../../tensor/random.js';
import { figureFloat, tableFloat } from './floats.js';
import { contents, list, referenceList } from './lists.js';
import type { Frame, Sheet } from './sheet.js';
import { chooseLook, type TableLook } from './table-look.js';
import {
  boxed,
  callout,
  codeListing,
  equation,
  footnotes,
  heading,
  paragraph,
} from './text-blocks.js';
import type { PageKind } from './theme.js';

type BlockName =
  | 'paragraph'
  | 'section'
  | 'list'
  | 'table'
  | 'figure'
  | 'equation'
  | 'code'
  | 'callout'
  | 'contents';
type Mix = Partial<Record<BlockName, number>>;

const MIXES: Record<PageKind, Mix> = {
  article: { paragraph: 52, section: 35, list: 3, table: 4, figure: 4, equation: 3, callout: 0.4 },
  report: {
    paragraph: 36,
    section: 26,
    list: 8,
    table: 24,
    figure: 5,
    callout: 1.5,
    contents: 0.6,
  },
  manual: {
    paragraph: 24,
    section: 28,
    list: 18,
    table: 10,
    figure: 9,
    code: 6,
    callout: 4,
    contents: 1.2,
  },
  magazine: { paragraph: 70, section: 14, list: 2, table: 4, figure: 8, callout: 3 },
  letter: { paragraph: 82, list: 10, table: 8 },
  form: { paragraph: 1 },
  slide: { list: 1 },
};

export function pickWeighted<K extends string>(
  random: Random,
  weights: Partial<Record<K, number>>,
): K {
  const entries = Object.entries(weights) as [K, number][];
  let left = random.uniform(
    0,
    entries.reduce((sum, [, weight]) => sum + weight, 0),
  );
  return (entries.find(([, weight]) => (left -= weight) < 0) ?? entries[0])[0];
}

export function splitColumns(frame: Frame, count: number, gutter: number): Frame[] {
  const width = (frame.width - gutter * (count - 1)) / count;
  return Array.from({ length: count }, (_, index) => ({
    ...frame,
    x: frame.x + index * (width + gutter),
    width,
  }));
}

/** The running matter of one page. */
export class Flow {
  /** Tables on one page are alike. */
  readonly tableLook: TableLook;
  /** Set once the page has reached its bibliography, which takes all that is left. */
  private references?: (frame: Frame) => number;
  /** How many more blocks come before the bibliography. */
  private blocksLeft: number;
  private readonly longest: number;

  constructor(private readonly sheet: Sheet) {
    const { random, theme } = sheet;
    this.tableLook = chooseLook(sheet);
    this.blocksLeft =
      theme.kind === 'article' && random.chance(0.15) ? random.integer(8) : Infinity;
    this.longest = theme.kind === 'article' ? random.uniform(14, 30) : random.uniform(7, 15);
  }

  fill(column: Frame, { mayContinue = true } = {}): number {
    const { sheet } = this;
    const { random, theme } = sheet;
    const line = theme.body.size * theme.leading;
    const noted =
      theme.kind !== 'letter' &&
      !this.references &&
      column.bottom - column.y > 300 &&
      random.chance(0.08);
    const bottom = column.bottom - (noted ? 48 : 0);
    let end = column.y;
    let gap = 0;
    if (mayContinue && !this.references && random.chance(theme.kind === 'article' ? 0.7 : 0.25)) {
      end = paragraph(sheet, { ...column, bottom }, { indented: false, longest: this.longest });
      gap = theme.paragraphGap;
    }
    // A block that does not fit is drawn again as another, so the tries are bounded.
    for (let tries = 0; tries < 60 && end + gap + 1.6 * line < bottom; tries++) {
      const name = pickWeighted(random, MIXES[theme.kind]);
      // Two lists with nothing between them would look like one.
      if (name === 'list' && sheet.regions.at(-1)?.label === 'list') continue;
      const [before, after] = this.spaceAround(name);
      const frame = { ...column, y: end === column.y ? end : end + Math.max(gap, before), bottom };
      if (this.references || (this.blocksLeft-- <= 0 && bottom - frame.y > 8 * line)) {
        end = this.bibliography(frame);
        break;
      }
      const reached = sheet.attempt(bottom, () => this.block(name, frame));
      if (reached !== undefined) [end, gap] = [reached, after];
    }
    return noted ? footnotes(sheet, { ...column, y: bottom + 9 }) : end;
  }

  private bibliography(frame: Frame): number {
    if (this.references) return this.references(frame);
    this.references = referenceList(this.sheet);
    return this.references({
      ...frame,
      y: heading(this.sheet, { ...frame, y: frame.y + 8 }, 0, 'References'),
    });
  }

  private spaceAround(name: BlockName): [number, number] {
    const { random, theme } = this.sheet;
    const { paragraphGap, body } = theme;
    if (name === 'paragraph') return [paragraphGap, paragraphGap];
    if (name === 'section') return [Math.max(paragraphGap, theme.headings[1].before), paragraphGap];
    if (name === 'equation') return [0, 0];
    const space =
      body.size *
      (name === 'list' || name === 'code' ? random.uniform(0.4, 1) : random.uniform(1, 2.2));
    return [space, Math.max(space, paragraphGap)];
  }

  private block(name: BlockName, frame: Frame): number {
    const { sheet, longest } = this;
    const { random, theme } = sheet;
    if (name !== 'paragraph' && frame.bottom - frame.y < 5 * theme.body.size * theme.leading)
      return Infinity;
    switch (name) {
      case 'paragraph':
        return paragraph(sheet, frame, { longest });
      case 'section':
        return this.section(frame);
      case 'list':
        return list(sheet, frame);
      case 'table':
        return tableFloat(sheet, frame, this.tableLook, Math.round(random.logUniform(2, 16)));
      case 'figure':
        return figureFloat(sheet, frame);
      case 'equation':
        return paragraph(
          sheet,
          { ...frame, y: equation(sheet, frame) },
          { indented: false, longest: 5 },
        );
      case 'code':
        return random.chance(0.5)
          ? codeListing(sheet, frame)
          : boxed(sheet, frame, (inner) => codeListing(sheet, inner));
      case 'callout':
        return callout(sheet, frame);
      case 'contents':
        return contents(sheet, { ...frame, y: heading(sheet, frame, 0, 'Contents') });
    }
  }

  /** A heading, perhaps one below it, and the start of their text. */
  private section(frame: Frame): number {
    const { sheet, longest } = this;
    const { random, theme } = sheet;
    const level = random.pick([0, 0, 1, 1, 1, 2]);
    let y = heading(sheet, frame, level);
    if (level < 2 && random.chance(0.22)) y = heading(sheet, { ...frame, y: y + 1 }, level + 1);
    if (frame.bottom - y < 2 * theme.body.size * theme.leading) return Infinity;
    if (random.chance(theme.kind === 'article' ? 0.02 : 0.12)) return list(sheet, { ...frame, y });
    return paragraph(sheet, { ...frame, y }, { indented: theme.numbered, longest });
  }
}
