// The top of a first page.
import { masthead } from './margins.js';
import {
  addressLines,
  between,
  date,
  organisation,
  person,
  phrase,
  properName,
  repeat,
  titleCase,
} from './prose.js';
import type { Frame, Sheet } from './sheet.js';
import { bodyText, boxed, heading } from './text-blocks.js';
import { setLines, setRegion, tokens, type Align } from './typeset.js';

export function mainTitle(sheet: Sheet, frame: Frame, align: Align): number {
  const { random, theme } = sheet;
  const largest = theme.kind === 'magazine' ? 40 : 23;
  const size = theme.typewritten ? theme.body.size : random.uniform(14, largest);
  const style = { ...theme.headings[0].style, size, bold: random.chance(0.7) };
  const text = theme.kind === 'article' ? phrase(random, 6, 16) : phrase(random, 2, 6);
  const cased =
    theme.typewritten || random.chance(0.1)
      ? text.toUpperCase()
      : random.chance(0.5)
        ? titleCase(text)
        : text;
  return (
    setRegion(sheet, 'title', tokens(cased, style), frame, { align, leading: 1.18 }) +
    random.uniform(8, 18)
  );
}

function abstract(sheet: Sheet, frame: Frame): number {
  const { random, theme } = sheet;
  const style = random.chance(0.5) ? theme.body : theme.small;
  const headed = random.chance(0.7);
  const leads = random.chance(0.5)
    ? ['Background:', 'Methods:', 'Results:', 'Conclusions:']
    : [headed ? '' : 'Abstract.'];
  const gap = random.uniform(2, 7);
  let y = headed ? heading(sheet, frame, 0, 'Abstract') : frame.y;
  for (const lead of [...leads, 'Keywords:']) {
    const count =
      lead === 'Keywords:' ? between(random, 5, 12) : between(random, 110, 230) / leads.length;
    const words = [...tokens(lead, { ...style, bold: true }), ...bodyText(sheet, count, style)];
    y =
      setRegion(
        sheet,
        'text',
        words,
        { ...frame, y },
        { align: theme.align, leading: Math.min(theme.leading, 1.35) },
      ) + gap;
  }
  return y - gap;
}

export function articleOpening(sheet: Sheet, frame: Frame): number {
  const { random, theme } = sheet;
  const align = random.chance(0.3) ? 'centre' : 'left';
  let y = random.chance(0.7)
    ? masthead(sheet, frame, `Journal of ${titleCase(phrase(random, 1, 2))}`)
    : frame.y;
  y = mainTitle(sheet, { ...frame, y }, align);
  const authors = repeat(
    between(random, 1, 9),
    () => person(random) + random.pick(['', '', '*']),
  ).join(', ');
  const style = {
    ...theme.body,
    size: theme.body.size * random.uniform(1, 1.2),
    bold: random.chance(0.4),
  };
  y =
    setRegion(sheet, 'text', tokens(authors, style), { ...frame, y }, { align }) +
    random.uniform(6, 12);
  const places = repeat(
    between(random, 1, 4),
    (index) =>
      `${index + 1} Department of ${titleCase(phrase(random, 1, 3))}, ${organisation(random)}, ${properName(random)}`,
  );
  y =
    setLines(
      sheet,
      places,
      { ...theme.small, italic: random.chance(0.4) },
      { ...frame, y },
      { align },
    ) + random.uniform(12, 24);

  const room = { ...frame, y };
  if (random.chance(0.35)) return boxed(sheet, room, (inner) => abstract(sheet, inner)) + 16;
  if (random.chance(0.65)) return abstract(sheet, room) + 18;
  const side = { ...room, width: frame.width * 0.26 };
  const history = ['Received', 'Accepted', 'Published'].map((event) => `${event}: ${date(random)}`);
  const sideEnd = setLines(sheet, addressLines(random), theme.small, {
    ...side,
    y: setLines(sheet, history, theme.small, side) + 10,
  });
  return (
    Math.max(
      sideEnd,
      abstract(sheet, { ...room, x: frame.x + frame.width * 0.3, width: frame.width * 0.7 }),
    ) + 18
  );
}
