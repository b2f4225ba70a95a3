// How a table is ruled and shaded.
import type { TextStyle } from './fonts.js';
import type { Sheet } from './sheet.js';
import type { TableGenre } from './table-content.js';
import { grey } from './theme.js';

/** `academic` has rules above and below the head, and at the foot. `totals` underlines sums. */
export type Ruling =
  'grid' | 'academic' | 'rows' | 'columns' | 'frame' | 'head' | 'totals' | 'none';

export interface TableLook {
  genre: TableGenre;
  ruling: Ruling;
  body: TextStyle;
  head: TextStyle;
  strong: TextStyle;
  /** Space on each side of a cell's text, in points. */
  padX: number;
  padY: number;
  weight: number;
  ruleColour: string;
  headFill?: string;
  /** Of even and odd rows. */
  rowFills: (string | undefined)[];
  dotted: boolean;
  currency?: string;
}

const RULINGS: Record<'article' | 'financial' | 'other', Ruling[]> = {
  article: [
    'academic',
    'academic',
    'academic',
    'academic',
    'academic',
    'academic',
    'rows',
    'grid',
    'grid',
    'head',
    'frame',
  ],
  financial: [
    'totals',
    'totals',
    'totals',
    'totals',
    'rows',
    'academic',
    'head',
    'none',
    'grid',
    'columns',
  ],
  other: [
    'grid',
    'grid',
    'grid',
    'grid',
    'grid',
    'academic',
    'rows',
    'rows',
    'columns',
    'frame',
    'head',
    'none',
    'none',
  ],
};

export function chooseLook({ random, theme }: Sheet): TableLook {
  const { kind, typewritten } = theme;
  const financial = random.chance(
    kind === 'report' ? 0.5 : kind === 'article' || kind === 'form' ? 0 : 0.12,
  );
  const genre = financial
    ? 'financial'
    : random.chance(kind === 'manual' ? 0.55 : 0.22)
      ? 'wordy'
      : 'data';
  const usual = random.pick(RULINGS[financial ? 'financial' : kind === 'article' ? kind : 'other']);
  const ruling =
    kind === 'form' && random.chance(0.8)
      ? 'grid'
      : typewritten && random.chance(0.5)
        ? random.pick(['none', 'head'] as const)
        : usual;
  const body = theme.small;
  const shades = !typewritten && kind !== 'form';
  const darkHead = shades && random.chance(kind === 'article' ? 0.06 : 0.2);
  const striped = shades && random.chance(0.17);
  const open = ruling !== 'grid' && ruling !== 'rows';
  return {
    genre,
    ruling,
    body,
    head: { ...body, bold: random.chance(0.65), colour: darkHead ? '#fff' : body.colour },
    strong: { ...body, ...random.pick([{ bold: true }, { bold: true }, { italic: true }, {}]) },
    padX: body.size * random.uniform(0.3, 0.7),
    padY: body.size * (open ? random.logUniform(0.04, 0.4) : random.logUniform(0.12, 0.6)),
    weight: random.uniform(0.4, 1.1),
    ruleColour: random.pick(['#000', '#000', '#000', theme.accent, grey(random.uniform(90, 190))]),
    headFill: darkHead ? theme.accent : shades && random.chance(0.2) ? theme.tint : undefined,
    rowFills: striped
      ? [theme.tint, undefined]
      : shades && random.chance(0.05)
        ? [theme.tint, theme.tint]
        : [],
    dotted: open && random.chance(financial ? 0.3 : 0.03),
    currency: financial ? random.pick(['$', '$', '£', undefined]) : undefined,
  };
}
