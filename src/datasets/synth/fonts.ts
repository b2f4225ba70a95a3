// The typefaces of synthetic pages. They come from packages, so no page depends on the system's.
import { createRequire } from 'node:module';
import { createCanvas, GlobalFonts, type SKRSContext2D } from '@napi-rs/canvas';

const ALL_CUTS = ['400-normal', '700-normal', '400-italic', '700-italic'];

/** Each family's cuts, as its package names them. */
const CUTS = {
  tinos: ALL_CUTS,
  'eb-garamond': ALL_CUTS,
  'pt-serif': ALL_CUTS,
  'old-standard-tt': ['400-normal', '700-normal', '400-italic'],
  arvo: ALL_CUTS,
  arimo: ALL_CUTS,
  'pt-sans': ALL_CUTS,
  'archivo-narrow': ALL_CUTS,
  cousine: ALL_CUTS,
  'courier-prime': ALL_CUTS,
  'special-elite': ['400-normal'],
  caveat: ['400-normal', '700-normal'],
};

export type Family = keyof typeof CUTS;

// A family that is named twice is picked twice as often.
export const SERIFS: Family[] = [
  'tinos',
  'tinos',
  'tinos',
  'eb-garamond',
  'pt-serif',
  'pt-serif',
  'old-standard-tt',
];
export const SANS: Family[] = ['arimo', 'arimo', 'arimo', 'pt-sans', 'pt-sans', 'archivo-narrow'];
export const TYPEWRITERS: Family[] = ['courier-prime', 'courier-prime', 'cousine', 'special-elite'];

export interface TextStyle {
  family: Family;
  /** In points, as are all lengths on a sheet. */
  size: number;
  colour: string;
  bold?: boolean;
  italic?: boolean;
  /** Space added after each letter, in ems. */
  tracking?: number;
}

/** A word's extent from its origin: how far the pen moves, and where the ink lies. */
export interface Extent {
  advance: number;
  left: number;
  right: number;
  ascent: number;
  descent: number;
}

const MEASURING_SIZE = 100;
/** Numbers seldom repeat, so a face's cache of extents is emptied at this size. */
const CACHED_WORDS = 4000;
const extentsByFace = new Map<string, Map<string, Extent>>();
let ruler: SKRSContext2D | undefined;

/** The private name of a style's cut, or of the nearest that its family has. */
function faceOf({ family, bold, italic }: TextStyle): string {
  const weight = bold ? 700 : 400;
  const wanted = [`${weight}-${italic ? 'italic' : 'normal'}`, `${weight}-normal`];
  const cut = wanted.find((name) => CUTS[family].includes(name)) ?? '400-normal';
  const face = `pagewise-${family}-${cut}`;
  if (!extentsByFace.has(face)) {
    const file = `@fontsource/${family}/files/${family}-latin-${cut}.woff2`;
    if (!GlobalFonts.registerFromPath(createRequire(import.meta.url).resolve(file), face)) {
      throw new Error(`${file} could not be loaded: install Pagewise again`);
    }
    extentsByFace.set(face, new Map());
  }
  return face;
}

const facesByStyle = new WeakMap<TextStyle, string>();

function cachedFaceOf(style: TextStyle): string {
  let face = facesByStyle.get(style);
  if (!face) facesByStyle.set(style, (face = faceOf(style)));
  return face;
}

/** The value for a canvas's `font`. */
export function cssFont(style: TextStyle): string {
  return `${style.size.toFixed(2)}px "${cachedFaceOf(style)}"`;
}

function extentInEms(text: string, face: string): Extent {
  const extents = extentsByFace.get(face) as Map<string, Extent>;
  const known = extents.get(text);
  if (known) return known;
  ruler ??= createCanvas(1, 1).getContext('2d');
  ruler.font = `${MEASURING_SIZE}px "${face}"`;
  const metrics = ruler.measureText(text);
  const extent = {
    advance: metrics.width / MEASURING_SIZE,
    left: -metrics.actualBoundingBoxLeft / MEASURING_SIZE,
    right: metrics.actualBoundingBoxRight / MEASURING_SIZE,
    ascent: metrics.actualBoundingBoxAscent / MEASURING_SIZE,
    descent: metrics.actualBoundingBoxDescent / MEASURING_SIZE,
  };
  if (extents.size >= CACHED_WORDS) extents.clear();
  extents.set(text, extent);
  return extent;
}

/** Across, the word's own ink. Up and down, the face's ascenders and descenders. */
export function measure(text: string, style: TextStyle): Extent {
  const { size, tracking = 0 } = style;
  const face = cachedFaceOf(style);
  const word = extentInEms(text, face);
  const line = extentInEms('Hdgp', face);
  return {
    advance: (word.advance + tracking * text.length) * size,
    left: word.left * size,
    right: (word.right + tracking * (text.length - 1)) * size,
    ascent: line.ascent * size,
    descent: line.descent * size,
  };
}

export function spaceWidth(style: TextStyle): number {
  const { size, tracking = 0 } = style;
  const face = cachedFaceOf(style);
  return (extentInEms('n n', face).advance - extentInEms('nn', face).advance + 2 * tracking) * size;
}
