// Breaks words into lines, and sets the lines on a sheet.
import { measure, spaceWidth, type TextStyle } from './fonts.js';
import type { Frame, RegionLabel, Sheet } from './sheet.js';

export interface Token {
  text: string;
  style: TextStyle;
  width: number;
}

export type Align = 'left' | 'centre' | 'right' | 'justify';

export interface Setting {
  align?: Align;
  /** In ems. */
  leading?: number;
  /** Of the first line. */
  indent?: number;
  /** The indent of every other line. */
  hang?: number;
}

function token(text: string, style: TextStyle): Token {
  return { text, style, width: measure(text, style).advance };
}

export function tokens(text: string, style: TextStyle): Token[] {
  return text
    .split(' ')
    .filter(Boolean)
    .map((word) => token(word, style));
}

/** The width of words on one line. */
export function widthOf(line: readonly Token[]): number {
  const spaces = line.slice(1).reduce((sum, { style }) => sum + spaceWidth(style), 0);
  return line.reduce((sum, { width }) => sum + width, spaces);
}

/** As many of the first words as fit on one line, or else the start of the first. */
export function fitting(text: string, style: TextStyle, width: number): Token[] {
  const line = tokens(text, style);
  while (line.length > 1 && widthOf(line) > width) line.pop();
  return line.map((word) => shortened(word, width));
}

function shortened(word: Token, width: number): Token {
  if (word.width <= width || word.text.length === 1) return word;
  const kept = Math.floor((word.text.length * width) / word.width);
  return shortened(token(word.text.slice(0, Math.max(1, kept)), word.style), width);
}

/** The two parts of a long word, if the first fills a gap that would look too wide. */
function hyphenated({ text, style, width }: Token, room: number): [Token, Token] | undefined {
  const cut = Math.min(text.length - 3, Math.floor((text.length * room) / width) - 1);
  if (room < 2.6 * style.size || cut < 3 || !/^[a-z]+$/.test(text)) return undefined;
  const head = token(`${text.slice(0, cut)}-`, style);
  return head.width <= room ? [head, token(text.slice(cut), style)] : undefined;
}

export function breakLines(
  words: readonly Token[],
  width: number,
  { align, indent = 0, hang = 0 }: Setting = {},
): Token[][] {
  const lines: Token[][] = [];
  let line: Token[] = [];
  let room = width - indent;
  for (const whole of words) {
    let word = shortened(whole, width - Math.max(indent, hang));
    if (line.length > 0) room -= spaceWidth(word.style);
    if (line.length > 0 && word.width > room) {
      const parts = align === 'justify' ? hyphenated(word, room) : undefined;
      lines.push(parts ? [...line, parts[0]] : line);
      word = parts?.[1] ?? word;
      line = [];
      room = width - hang;
    }
    line.push(word);
    room -= word.width;
  }
  return line.length > 0 ? [...lines, line] : lines;
}

/** Sets one line between `x` and `x + width`. Returns the x at which it ends. */
export function setLine(
  sheet: Sheet,
  line: readonly Token[],
  x: number,
  baseline: number,
  width = 0,
  align: Align = 'left',
): number {
  const slack = width - widthOf(line);
  const stretch = align === 'justify' && line.length > 1 ? slack / (line.length - 1) : 0;
  let pen = x + (align === 'centre' ? slack / 2 : align === 'right' ? slack : 0);
  line.forEach(({ text, style, width: advance }, index) => {
    if (index > 0) pen += spaceWidth(style) + Math.min(stretch, 1.5 * style.size);
    sheet.word(text, pen, baseline, style);
    pen += advance;
  });
  return pen;
}

/** Sets a line that runs at an angle from `x`, `y`. */
export function setTurned(
  sheet: Sheet,
  line: readonly Token[],
  x: number,
  y: number,
  angle: number,
): void {
  let pen = 0;
  for (const { text, style, width } of line) {
    sheet.word(text, x + pen * Math.cos(angle), y + pen * Math.sin(angle), style, angle);
    pen += width + spaceWidth(style);
  }
}

export function baselineOf(top: number, size: number, leading: number): number {
  return top + size * (0.27 + leading / 2);
}

/** Sets the lines that fit. Text that is cut off ends on a full line, as if it went on elsewhere. */
export function setText(
  sheet: Sheet,
  words: readonly Token[],
  frame: Frame,
  setting: Setting = {},
): number {
  const { align = 'left', leading = 1.2, indent = 0, hang = 0 } = setting;
  const lines = breakLines(words, frame.width, setting);
  let { y } = frame;
  for (const [index, line] of lines.entries()) {
    const { size } = line[0].style;
    if (y + size * leading > frame.bottom) break;
    const inset = index === 0 ? indent : hang;
    const ragged = align === 'justify' && index === lines.length - 1;
    setLine(
      sheet,
      line,
      frame.x + inset,
      baselineOf(y, size, leading),
      frame.width - inset,
      ragged ? 'left' : align,
    );
    y += size * leading;
  }
  return y;
}

/** Sets text as a region of its own. */
export function setRegion(
  sheet: Sheet,
  label: RegionLabel,
  words: readonly Token[],
  frame: Frame,
  setting?: Setting,
): number {
  return sheet.region(label, () => setText(sheet, words, frame, setting));
}

/** Sets lines that each start anew, such as an address, as one text region. */
export function setLines(
  sheet: Sheet,
  lines: readonly string[],
  style: TextStyle,
  frame: Frame,
  setting?: Setting,
): number {
  return sheet.region('text', () =>
    lines.reduce(
      (y, line) => setText(sheet, tokens(line, style), { ...frame, y }, setting),
      frame.y,
    ),
  );
}
