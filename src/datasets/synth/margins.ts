// What stands in a page's margins: running heads, page numbers and notes. None is in a region.
import { between, digits, organisation, phrase, properName, titleCase, year } from './prose.js';
import type { Frame, Sheet } from './sheet.js';
import { fitting, setLine, setTurned, tokens } from './typeset.js';

function runningLine(sheet: Sheet, { x, width }: Frame, baseline: number, ruleAt: number): void {
  const { random, theme } = sheet;
  const style = {
    ...theme.small,
    size: random.uniform(7, 9),
    italic: random.chance(0.3),
    bold: random.chance(0.15),
  };
  const texts = random.shuffled([
    random.pick([
      `Page ${between(random, 1, 9)} of ${between(random, 9, 20)}`,
      digits(random, 2),
      digits(random, 3),
    ]),
    theme.kind === 'article'
      ? `${titleCase(phrase(random, 2, 4))} ${year(random)}, ${digits(random, 2)}:${digits(random, 3)}`
      : `${organisation(random)} ${year(random)}`,
    random.pick([
      `${properName(random)} et al.`,
      phrase(random, 2, 7),
      phrase(random, 1, 4).toUpperCase(),
    ]),
  ]);
  const aligns = random.pick([
    ['left', 'right'],
    ['left', 'right'],
    ['centre'],
    ['right'],
    ['left'],
  ] as const);
  aligns.forEach((align, index) =>
    setLine(sheet, fitting(texts[index], style, width * 0.48), x, baseline, width, align),
  );
  if (random.chance(0.35))
    sheet.rule(
      x,
      ruleAt,
      x + width,
      ruleAt,
      random.pick([0.5, 0.5, 1, 2]),
      random.pick(['#000', theme.accent]),
    );
}

export function runningMatter(sheet: Sheet, body: Frame): void {
  const { random, theme, size } = sheet;
  const above = body.y - random.uniform(17, 28);
  const below = body.bottom + random.uniform(20, 30);
  if (theme.kind !== 'article' && !theme.typewritten && random.chance(0.12)) {
    sheet.fill([0, 0, size.width, above + 6], theme.accent);
    const style = { ...theme.small, size: 9, colour: '#fff', bold: true };
    setLine(sheet, fitting(organisation(random), style, body.width), body.x, above - 1);
  } else if (random.chance(theme.kind === 'article' ? 0.92 : 0.6))
    runningLine(sheet, body, above, above + 6);
  if (random.chance(0.5)) runningLine(sheet, body, below, below - 11);
  else if (random.chance(0.7)) {
    const align = random.pick(['centre', 'centre', 'left', 'right'] as const);
    setLine(sheet, tokens(digits(random, 2), theme.small), body.x, below, body.width, align);
  }
  if (random.chance(0.05)) {
    const note = tokens(phrase(random, 3, 7), { ...theme.small, size: 9, colour: '#777' });
    setTurned(sheet, note, body.x / 2, size.height * 0.7, -Math.PI / 2);
  }
}

/** A publisher's or a firm's emblem and name. */
export function masthead(sheet: Sheet, { x, y, width }: Frame, name: string): number {
  const { random, theme } = sheet;
  const size = random.uniform(13, 22);
  const banded = random.chance(0.25);
  const colour = banded ? '#fff' : theme.accent;
  const style = { ...theme.headings[0].style, size, colour, tracking: random.pick([0, 0, 0.12]) };
  if (banded) sheet.fill([x, y, x + width, y + 2 * size], theme.accent);
  const align = random.pick(['left', 'centre', 'right'] as const);
  const inset = align === 'left' ? 2.2 * size : 8;
  if (align === 'left') sheet.dot(x + size, y + size, 0.7 * size, colour);
  setLine(
    sheet,
    fitting(name, style, width - 3 * size),
    x + inset,
    y + 1.35 * size,
    width - inset - 8,
    align,
  );
  if (!banded && random.chance(0.6))
    sheet.rule(x, y + 2 * size, x + width, y + 2 * size, random.uniform(0.5, 2.5), colour);
  return y + 2 * size + random.uniform(10, 24);
}
