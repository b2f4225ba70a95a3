// Presentation slides: a title over one or two panes.
import { figure } from './figure.js';
import { splitColumns } from './flow.js';
import { list } from './lists.js';
import { between, digits, organisation, phrase } from './prose.js';
import type { Frame, Sheet } from './sheet.js';
import { chooseLook } from './table-look.js';
import { table } from './table.js';
import { paragraph } from './text-blocks.js';
import { setLine, setRegion, tokens } from './typeset.js';

export function slidePage(sheet: Sheet, body: Frame): void {
  const { random, theme, size } = sheet;
  const banded = random.chance(0.35);
  const style = {
    ...theme.headings[0].style,
    size: random.uniform(22, 34),
    colour: banded ? '#fff' : theme.accent,
  };
  const align = random.pick(['left', 'left', 'centre'] as const);
  const end = setRegion(
    sheet,
    'title',
    tokens(phrase(random, 2, 6), style),
    { ...body, y: body.y / 2 },
    { align },
  );
  if (random.chance(0.2))
    sheet.backdrops.push({ box: [0, 0, size.width, size.height], colour: theme.tint });
  if (banded) sheet.backdrops.push({ box: [0, 0, size.width, end + 12], colour: theme.accent });
  else if (random.chance(0.4))
    sheet.rule(body.x, end + 8, body.x + body.width, end + 8, 1.5, theme.accent);

  for (const pane of splitColumns(
    { ...body, y: end + random.uniform(24, 44) },
    between(random, 1, 2),
    28,
  )) {
    const draw = random.uniform();
    if (draw < 0.3)
      figure(sheet, [pane.x, pane.y, pane.x + pane.width, pane.bottom - random.uniform(0, 50)]);
    else if (draw < 0.5) table(sheet, pane, chooseLook(sheet), between(random, 3, 9));
    else
      list(
        sheet,
        draw < 0.65
          ? { ...pane, y: paragraph(sheet, pane, { indented: false, longest: 3 }) + 14 }
          : pane,
      );
  }
  const footer = { ...theme.small, size: 9 };
  if (random.chance(0.5))
    setLine(sheet, tokens(organisation(random), footer), body.x, size.height - 18);
  if (random.chance(0.7))
    setLine(
      sheet,
      tokens(digits(random, 2), footer),
      body.x,
      size.height - 18,
      body.width,
      'right',
    );
}
