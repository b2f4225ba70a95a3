import { type Box, clipBox, type Size, turnBox, type Turns } from '../../geometry/box.js';
import type { Word } from '../page.js';
import { inLogicalOrder, isRightToLeft, spellLigature } from './bidi.js';

/** One character of a text layer. The letters of a ligature share a box. */
export interface Glyph {
  text: string;
  box: Box;
  /** The turns that make it upright. */
  turns: Turns;
  /** PDFium saw a gap or a new line before it. */
  startsWord: boolean;
  /** Not painted, as in an OCR layer. */
  isInvisible: boolean;
  /** Its font names no character for it, so `text` is only its code in that font. */
  isUnmapped: boolean;
}

/** In line heights. PDFium finds the usual gaps, except in the lines that we reorder. */
const GAP = { wide: 0.5, reordered: 0.12, backwards: 1.5 };
const SPACE = /[\s\u200b]/;
const NEEDS_CLEANING = /[^ -~]/;
const UNPRINTED = /[\p{Cc}\p{Cs}\u00ad\u200e\u200f\u202a-\u202e\u2060-\u2069\ufffe\uffff]/gu;
const PRESENTATION_FORMS = /[\ufb00-\ufdff\ufe70-\ufefc]+/g;

/** Joins glyphs into words. Lines keep the order they are drawn in, which follows columns. */
export function wordsOf(glyphs: readonly Glyph[], frame: Size): Word[] {
  const words: Word[] = [];
  for (const line of linesOf(glyphs, frame)) {
    const groups = line.some(({ text }) => isRightToLeft(text))
      ? splitReordered(line, frame)
      : splitAsDrawn(line, frame);
    for (const group of groups) {
      const word = wordOf(group, frame);
      const [x1, y1, x2, y2] = word.box;
      if (word.text && x2 > x1 && y2 > y1) words.push(word);
    }
  }
  return words;
}

function upright({ box, turns }: Glyph, frame: Size): Box {
  return turns === 0 ? box : turnBox(box, frame, turns);
}

function isSpace({ text }: Glyph): boolean {
  return (text <= ' ' || text > '~') && SPACE.test(text);
}

function linesOf(glyphs: readonly Glyph[], frame: Size): Glyph[][] {
  const lines: Glyph[][] = [];
  let previous: Glyph | undefined;
  for (const glyph of glyphs) {
    const continues =
      previous?.turns === glyph.turns && shareLine(upright(previous, frame), upright(glyph, frame));
    if (continues) lines[lines.length - 1].push(glyph);
    else lines.push([glyph]);
    previous = glyph;
  }
  return lines;
}

/** Whether two upright boxes are on one line of text. */
export function shareLine(a: Box, b: Box): boolean {
  const overlap = Math.min(a[3], b[3]) - Math.max(a[1], b[1]);
  return overlap >= 0.4 * Math.min(a[3] - a[1], b[3] - b[1]);
}

function splitAsDrawn(line: Glyph[], frame: Size): Glyph[][] {
  return split(line, (previous, glyph) => {
    const a = upright(previous, frame);
    const b = upright(glyph, frame);
    const height = Math.max(a[3] - a[1], b[3] - b[1]);
    return (
      glyph.startsWord || b[0] - a[2] > GAP.wide * height || a[0] - b[2] > GAP.backwards * height
    );
  });
}

/** Files draw right-to-left text in any order, so only the glyphs' positions are trusted. */
function splitReordered(line: Glyph[], frame: Size): Glyph[][] {
  const clusters = clustersOf(line, frame);
  const middle = (glyph: Glyph): number => upright(glyph, frame)[0] + upright(glyph, frame)[2];
  clusters.sort((a, b) => middle(a) - middle(b));
  const visual = split(clusters, (previous, glyph) => {
    // A Latin word may take a prefix, such as "and", but what follows it is another word.
    if (isRightToLeft(previous.text) && /^[a-z]/i.test(glyph.text)) return true;
    const [, top, end, bottom] = upright(previous, frame);
    return upright(glyph, frame)[0] - end > GAP.reordered * (bottom - top);
  });
  return inLogicalOrder(visual);
}

/** Merges what must not be reversed: the letters of a ligature, and a letter with its marks. */
function clustersOf(line: Glyph[], frame: Size): Glyph[] {
  const isMark = ({ text }: Glyph): boolean => /\p{Mn}/u.test(text);
  // Word processors hang a mark on a space that has no width.
  const hasWidth = (glyph: Glyph): boolean => upright(glyph, frame)[2] > upright(glyph, frame)[0];
  const clusters: Glyph[] = [];
  for (const glyph of line.filter((glyph) => !isMark(glyph) && hasWidth(glyph))) {
    const last = clusters.at(-1);
    if (last?.box.every((value, at) => value === glyph.box[at])) last.text += glyph.text;
    else clusters.push({ ...glyph });
  }
  for (const cluster of clusters) cluster.text = spellLigature(cluster.text);
  const letters = clusters.filter((glyph) => !isSpace(glyph));
  for (const mark of letters.length > 0 ? line.filter(isMark) : []) {
    const [left, , right] = upright(mark, frame);
    const distance = (letter: Glyph): number => {
      const [start, , end] = upright(letter, frame);
      return Math.abs(start + end - left - right) - (end - start);
    };
    letters.reduce((a, b) => (distance(b) < distance(a) ? b : a)).text += mark.text;
  }
  return clusters;
}

/** Splits at spaces, which are dropped, and wherever `breaks` says. */
function split(line: Glyph[], breaks: (previous: Glyph, glyph: Glyph) => boolean): Glyph[][] {
  const groups: Glyph[][] = [];
  let previous: Glyph | undefined;
  for (const glyph of line) {
    if (isSpace(glyph)) {
      previous = undefined;
      continue;
    }
    if (previous && !breaks(previous, glyph)) groups[groups.length - 1].push(glyph);
    else groups.push([glyph]);
    previous = glyph;
  }
  return groups;
}

function wordOf(glyphs: Glyph[], frame: Size): Word {
  let text = '';
  const box: Box = [Infinity, Infinity, -Infinity, -Infinity];
  for (const glyph of glyphs) {
    text += glyph.text;
    box[0] = Math.min(box[0], glyph.box[0]);
    box[1] = Math.min(box[1], glyph.box[1]);
    box[2] = Math.max(box[2], glyph.box[2]);
    box[3] = Math.max(box[3], glyph.box[3]);
  }
  for (let at = 0; at < 4; at++) box[at] = Math.round(box[at] * 100) / 100;
  return { text: NEEDS_CLEANING.test(text) ? clean(text) : text, box: clipBox(box, frame) };
}

/** A soft hyphen is printed only where it ends a line. */
function clean(text: string): string {
  return text
    .replace(/\u00ad$/, '-')
    .replace(UNPRINTED, '')
    .replace(PRESENTATION_FORMS, (forms) => forms.normalize('NFKC'))
    .normalize();
}
