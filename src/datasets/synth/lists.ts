// Bulleted and numbered lists, references and tables of contents. Each is one `list` region.
import { measure } from './fonts.js';
import { between, phrase, prose, reference } from './prose.js';
import type { Frame, Sheet } from './sheet.js';
import { wordsIn } from './text-blocks.js';
import { baselineOf, fitting, setLine, setText, tokens } from './typeset.js';

const NUMBERINGS: ((index: number) => string)[] = [
  (index) => `${index + 1}.`,
  (index) => `${index + 1}.`,
  (index) => `(${index + 1})`,
  (index) => `${index + 1})`,
  (index) => `(${String.fromCharCode(97 + index)})`,
  (index) => `${String.fromCharCode(97 + index)}.`,
];

export function list(sheet: Sheet, frame: Frame, count = between(sheet.random, 2, 8)): number {
  const { random, theme } = sheet;
  const { body, leading, align } = theme;
  const { size, colour } = body;
  const numbering = random.chance(0.4) ? random.pick(NUMBERINGS) : undefined;
  const bullet = random.pick(['dot', 'dot', 'dot', 'square', 'dash']);
  const x = frame.x + size * random.pick([0, 0, 1, 2]);
  const hang = numbering
    ? measure(numbering(count), body).advance + size * random.uniform(0.5, 1)
    : size * random.uniform(0.9, 2);
  const gap = size * random.pick([0, 0, 0.3, 0.7]);
  const longest = random.pick([0.8, 2, 3, 5]);
  const width = frame.x + frame.width - x;
  return sheet.region('list', () => {
    let y = frame.y - gap;
    for (let index = 0; index < count && y + gap + size * leading <= frame.bottom; index++) {
      y += gap;
      const baseline = baselineOf(y, size, leading);
      const middle = baseline - 0.3 * size;
      if (numbering) sheet.word(numbering(index), x, baseline, body);
      else if (bullet === 'dot') sheet.dot(x + 0.2 * size, middle, 0.16 * size, colour);
      else if (bullet === 'dash')
        sheet.rule(x, middle, x + 0.45 * size, middle, 0.07 * size, colour);
      else sheet.rule(x + 0.2 * size, middle, x + 0.2 * size, middle, 0.33 * size, theme.accent);
      const text = prose(random, 2 + wordsIn(random.uniform(0.2, longest), width, body));
      y = setText(
        sheet,
        tokens(text, body),
        { ...frame, x, y, width },
        { align, leading, indent: hang, hang },
      );
    }
    return y;
  });
}

/** A bibliography's look, which holds from one column to the next. */
export function referenceList(sheet: Sheet): (frame: Frame) => number {
  const { random, theme } = sheet;
  const { small, align } = theme;
  const marker = random.pick(['#.', '#.', '#.', '[#]', '']);
  const hang = small.size * (marker ? random.uniform(2.1, 2.8) : random.uniform(1, 2));
  const leading = random.uniform(1.12, 1.35);
  const gap = small.size * random.pick([0, 0, 0.25, 0.6]);
  let number = random.pick([1, between(random, 1, 30)]);
  return (frame) =>
    sheet.region('list', () => {
      let { y } = frame;
      while (y + small.size * leading <= frame.bottom) {
        if (marker)
          sheet.word(
            marker.replace('#', String(number++ % 100)),
            frame.x,
            baselineOf(y, small.size, leading),
            small,
          );
        const setting = { align, leading, hang, indent: marker ? hang : 0 };
        y = setText(sheet, tokens(reference(random), small), { ...frame, y }, setting) + gap;
      }
      return y;
    });
}

/** Dots that lead the eye along a baseline. */
export function leaders(
  sheet: Sheet,
  from: number,
  to: number,
  baseline: number,
  size: number,
): void {
  if (to - from < size) return;
  sheet.stroke(
    [
      [from, baseline - 0.5],
      [to, baseline - 0.5],
    ],
    0.11 * size,
    '#222',
    [0.11 * size, 0.3 * size],
  );
}

export function contents(sheet: Sheet, frame: Frame): number {
  const { random, theme } = sheet;
  const { size } = theme.body;
  const bold = { ...theme.body, bold: true };
  const pitch = size * random.uniform(1.3, 2);
  const dotted = random.chance(0.75);
  const count = Math.min(between(random, 6, 35), Math.floor((frame.bottom - frame.y) / pitch));
  sheet.region('list', () => {
    let [chapter, section, page] = [0, 0, 1];
    for (let index = 0; index < count; index++) {
      const opens = index === 0 || random.chance(0.25);
      [chapter, section] = opens ? [chapter + 1, 0] : [chapter, section + 1];
      page += random.integer(6);
      const text = `${opens ? chapter : `${chapter}.${section}`} ${phrase(random, 1, 6)}`;
      const line = fitting(text, opens ? bold : theme.body, frame.width - 5 * size);
      const baseline = frame.y + index * pitch + size;
      const end = setLine(sheet, line, frame.x + (opens ? 0 : 1.5 * size), baseline);
      if (dotted) leaders(sheet, end + 3, frame.x + frame.width - 2 * size, baseline, size);
      setLine(sheet, tokens(String(page), theme.body), frame.x, baseline, frame.width, 'right');
    }
  });
  return frame.y + Math.max(0, count) * pitch;
}
