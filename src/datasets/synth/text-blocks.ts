// Paragraphs, headings, and the things that are easily taken for something else.
import type { Box } from '../../geometry/box.js';
import type { TextStyle } from './fonts.js';
import { between, phrase, prose, repeat, titleCase } from './prose.js';
import type { Frame, Sheet } from './sheet.js';
import { fitting, setLine, setRegion, setText, tokens, widthOf, type Token } from './typeset.js';
import { CONTENT_WORDS, SECTION_NAMES } from './vocabulary.js';

/** Running text with a word here and there in italics or bold. */
export function bodyText({ random }: Sheet, count: number, style: TextStyle): Token[] {
  const stressed = { ...style, ...(random.chance(0.8) ? { italic: true } : { bold: true }) };
  const share = random.pick([0, 0, 0.01, 0.04]);
  return tokens(prose(random, count), style).flatMap((word) =>
    random.chance(share) ? tokens(word.text, stressed) : word,
  );
}

/** About how many words fill `lines` lines. */
export function wordsIn(lines: number, width: number, style: TextStyle): number {
  return (lines * width) / (2.9 * style.size);
}

export function paragraph(
  sheet: Sheet,
  frame: Frame,
  { indented = true, longest = 22 } = {},
): number {
  const { random, theme } = sheet;
  const { body, align, leading } = theme;
  const most = frame.width > 330 ? longest * 0.6 : longest;
  const lines = random.chance(0.15) ? random.uniform(0.6, 3) : random.uniform(2, Math.max(3, most));
  const words = bodyText(sheet, wordsIn(lines, frame.width, body), body);
  if (random.chance(0.06)) {
    const style = { ...body, ...random.pick([{ bold: true }, { italic: true }]) };
    words.unshift(...tokens(phrase(random, 1, 4) + random.pick(['.', ':']), style));
  }
  return setRegion(sheet, 'text', words, frame, {
    align,
    leading,
    indent: indented ? theme.indent : 0,
  });
}

export function heading(sheet: Sheet, frame: Frame, level: number, name?: string): number {
  const { random, theme } = sheet;
  const { style, capitals, centred, after } = theme.headings[level];
  const standard = level === 0 && random.chance(0.6);
  let text =
    name ?? (standard ? random.pick(SECTION_NAMES) : phrase(random, 1, random.pick([3, 5, 9])));
  if (random.chance(0.3)) text = titleCase(text);
  if (theme.numbered && !name)
    text = `${repeat(level + 1, () => between(random, 1, 6)).join('.')}. ${text}`;
  const words = tokens(capitals ? text.toUpperCase() : text, style);
  const end = setRegion(sheet, 'title', words, frame, { align: centred ? 'centre' : 'left' });
  if (level > 0 || after < 4 || !random.chance(0.15)) return end + after;
  sheet.rule(frame.x, end + 2, frame.x + frame.width, end + 2, 0.6, style.colour);
  return end + after + 2;
}

/** A display equation, which belongs to no region. */
export function equation(sheet: Sheet, { x, y, width }: Frame): number {
  const { random, theme } = sheet;
  const style: TextStyle = { ...theme.body, family: 'tinos', italic: true };
  const term = (): string =>
    random.pick(['x', 'y', 'f(x)', 'k', '2n', 'P(t)', 'log', 'exp(-a)', 'R', 'µ', '(1-p)', 'dt']);
  const sum = (count: number): string =>
    repeat(count, (i) => (i % 2 ? random.pick(['+', '–', '×']) : term())).join(' ');
  const left = fitting(`${term()} = ${sum(random.pick([1, 3, 5]))}`, style, width * 0.45);
  const parts = random.chance(0.6)
    ? repeat(2, () => fitting(sum(random.pick([1, 3, 5])), style, width * 0.3))
    : [];
  const barWidth = Math.max(0, ...parts.map(widthOf));
  const height = style.size * (parts.length > 0 ? 3.6 : 2.4);
  const baseline = y + height / 2 + style.size * 0.3;
  const pen = setLine(sheet, left, x + (width - widthOf(left) - barWidth) / 2 - 4, baseline) + 4;
  parts.forEach((part, i) =>
    setLine(sheet, part, pen, baseline + (i ? 0.72 : -0.68) * style.size, barWidth, 'centre'),
  );
  if (parts.length > 0) sheet.rule(pen, y + height / 2, pen + barWidth, y + height / 2, 0.5);
  setLine(sheet, tokens(`(${between(random, 1, 19)})`, theme.body), x, baseline, width, 'right');
  return y + height;
}

export function codeListing(sheet: Sheet, frame: Frame): number {
  const { random, theme } = sheet;
  const style: TextStyle = { ...theme.small, family: random.pick(['cousine', 'courier-prime']) };
  const name = (): string => random.pick(CONTENT_WORDS);
  return sheet.region('text', () => {
    let { y } = frame;
    let depth = 0;
    for (let left = between(random, 2, 12); left > 0; left--) {
      const opens = depth < 3 && random.chance(0.3);
      const code = opens
        ? `if (${name()} > ${random.integer(9)}) {`
        : `${name()} = ${name()}(${name()});`;
      const indent = depth * 1.8 * style.size;
      y = setText(sheet, fitting(code, style, frame.width - indent), { ...frame, y }, { indent });
      depth = opens ? depth + 1 : Math.max(0, depth - random.integer(2));
    }
    return y;
  });
}

/** Draws `inside` in a frame or on a tint, neither of which is part of a region. */
export function boxed(sheet: Sheet, frame: Frame, inside: (frame: Frame) => number): number {
  const { random, theme } = sheet;
  const pad = random.uniform(5, 11);
  const end = inside({
    x: frame.x + pad,
    y: frame.y + pad,
    width: frame.width - 2 * pad,
    bottom: frame.bottom - pad,
  });
  const box: Box = [frame.x, frame.y, frame.x + frame.width, end + pad];
  const shaded = random.chance(0.55);
  if (shaded) sheet.backdrops.push({ box, colour: theme.tint });
  if (!shaded || random.chance(0.25)) sheet.outline(box, random.uniform(0.4, 1.2), theme.accent);
  return end + pad;
}

export function callout(sheet: Sheet, frame: Frame): number {
  return boxed(sheet, frame, (inner) => {
    const y = sheet.random.chance(0.5) ? heading(sheet, inner, 1) : inner.y;
    return paragraph(sheet, { ...inner, y }, { indented: false, longest: 9 });
  });
}

export function footnotes(sheet: Sheet, frame: Frame): number {
  const { random, theme } = sheet;
  const style = { ...theme.small, size: theme.small.size * 0.92 };
  if (random.chance(0.75))
    sheet.rule(frame.x, frame.y, frame.x + frame.width * random.pick([0.3, 1]), frame.y, 0.5);
  const words = tokens(
    `${random.pick(['*', '1', '2'])} ${prose(random, wordsIn(random.uniform(0.8, 4), frame.width, style))}`,
    style,
  );
  return setRegion(sheet, 'text', words, { ...frame, y: frame.y + 4 });
}
