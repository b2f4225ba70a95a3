// The house style of one page: what a publisher decides once, and keeps to.
import type { Random } from '../../tensor/random.js';
import { SANS, SERIFS, TYPEWRITERS, type TextStyle } from './fonts.js';

export const PAGE_KINDS = [
  'article',
  'report',
  'manual',
  'magazine',
  'letter',
  'form',
  'slide',
] as const;
export type PageKind = (typeof PAGE_KINDS)[number];

export interface HeadingStyle {
  style: TextStyle;
  capitals: boolean;
  centred: boolean;
  /** Space above and below, in points. */
  before: number;
  after: number;
}

export interface Theme {
  kind: PageKind;
  body: TextStyle;
  /** Of captions, notes and tables. */
  small: TextStyle;
  /** Of sections, subsections and their parts. */
  headings: HeadingStyle[];
  numbered: boolean;
  typewritten: boolean;
  /** A line's height, in ems. */
  leading: number;
  align: 'left' | 'justify';
  indent: number;
  paragraphGap: number;
  accent: string;
  tint: string;
}

export function grey(level: number): string {
  const value = Math.round(level);
  return `rgb(${value},${value},${value})`;
}

export function hsl(hue: number, saturation: number, lightness: number): string {
  return `hsl(${Math.round(hue) % 360},${Math.round(saturation)}%,${Math.round(lightness)}%)`;
}

const TYPEWRITTEN = {
  article: 0,
  report: 0.12,
  manual: 0.06,
  magazine: 0,
  letter: 0.45,
  form: 0.4,
  slide: 0,
};

function chooseHeadings(
  random: Random,
  kind: PageKind,
  body: TextStyle,
  accent: string,
): HeadingStyle[] {
  const typewritten = TYPEWRITERS.includes(body.family);
  const family =
    typewritten || random.chance(0.55)
      ? body.family
      : random.pick([...SANS, ...SANS, 'arvo'] as const);
  const colour = random.chance(kind === 'article' ? 0.2 : 0.45) ? accent : body.colour;
  const growth = typewritten ? 1 : random.uniform(1, kind === 'article' ? 1.35 : 1.7);
  return [growth, Math.max(1, growth * 0.82), 1].map((scale, level) => {
    const italic = !typewritten && random.chance([0.04, 0.4, 0.7][level]);
    const bold = random.chance(italic ? 0.35 : scale > 1.25 ? 0.8 : 1);
    return {
      style: { family, size: body.size * scale, colour, bold, italic },
      capitals: random.chance(typewritten ? 0.7 : [0.3, 0.04, 0][level]),
      centred: level === 0 && random.chance(0.12),
      before: body.size * random.uniform(0.8, 1.7 - 0.25 * level),
      after:
        body.size *
        (random.chance(kind === 'article' ? 0.45 : 0.2) ? 0.05 : random.uniform(0.25, 1)),
    };
  });
}

export function chooseTheme(random: Random, kind: PageKind, columns: number): Theme {
  const typewritten = columns === 1 && random.chance(TYPEWRITTEN[kind]);
  const sans = random.chance(
    kind === 'slide' ? 0.8 : kind === 'article' || kind === 'magazine' ? 0.2 : 0.5,
  );
  const family = random.pick(typewritten ? TYPEWRITERS : sans ? SANS : SERIFS);
  const [smallest, largest] = kind === 'slide' ? [14, 22] : columns === 1 ? [9, 12] : [8.2, 10.2];
  const size =
    random.uniform(smallest, largest) *
    (family === 'eb-garamond' ? 1.1 : family === 'pt-serif' ? 0.94 : 1);
  const body = { family, size, colour: grey(random.chance(0.6) ? 0 : random.uniform(20, 60)) };
  const hue = random.chance(0.55) ? random.uniform(190, 230) : random.uniform(0, 360);
  const saturation = typewritten || random.chance(0.25) ? 0 : random.uniform(40, 90);
  const accent = hsl(hue, saturation, random.uniform(18, 40));
  const indented = random.chance(kind === 'article' || kind === 'magazine' ? 0.75 : 0.25);
  const spaced = !indented || random.chance(kind === 'article' ? 0.1 : 0.5);
  const doubled = columns === 1 && kind !== 'slide' && random.chance(0.12);
  return {
    kind,
    body,
    small: {
      ...body,
      family: typewritten || random.chance(0.6) ? family : random.pick(SANS),
      size: size * (typewritten ? 0.92 : random.uniform(0.78, kind === 'article' ? 0.92 : 1)),
    },
    headings: chooseHeadings(random, kind, body, accent),
    numbered: random.chance(kind === 'manual' ? 0.6 : kind === 'magazine' ? 0 : 0.3),
    typewritten,
    leading: doubled ? random.uniform(1.5, 2) : random.uniform(1.12, 1.36),
    align: !typewritten && random.chance(kind === 'article' ? 0.85 : 0.45) ? 'justify' : 'left',
    indent: indented ? size * random.uniform(0.85, columns === 1 ? 3 : 1.8) : 0,
    paragraphGap: spaced ? size * random.uniform(0.55, 1.3) * (doubled ? 1.4 : 1) : 0,
    accent,
    tint: hsl(hue, saturation * 0.7, random.uniform(84, 95)),
  };
}
