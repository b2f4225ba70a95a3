// Letters and memos.
import { Flow } from './flow.js';
import { masthead } from './margins.js';
import { faxLine, serialNumber, signature, stamp } from './office-marks.js';
import {
  addressLines,
  date,
  organisation,
  person,
  phrase,
  properName,
  titleCase,
} from './prose.js';
import type { Frame, Sheet } from './sheet.js';
import { heading } from './text-blocks.js';
import { setLines, setText, tokens } from './typeset.js';

function memoHead(sheet: Sheet, frame: Frame): number {
  const { random, theme } = sheet;
  const label = { ...theme.body, bold: random.chance(0.6) };
  const indent = theme.body.size * 7;
  const gap = theme.body.size * random.pick([0, 0.9]);
  const fields = {
    'TO:': person(random),
    'FROM:': person(random),
    'DATE:': date(random),
    'SUBJECT:': phrase(random, 2, 7),
  };
  let y = heading(sheet, frame, 0, 'Memorandum') + 12;
  sheet.region('text', () => {
    for (const [name, value] of Object.entries(fields)) {
      setText(sheet, tokens(name, label), { ...frame, y });
      y =
        setText(sheet, tokens(value, theme.body), { ...frame, y }, { indent, hang: indent }) + gap;
    }
  });
  if (random.chance(0.5)) sheet.rule(frame.x, y + 6, frame.x + frame.width, y + 6, 1);
  return y + 20;
}

export function letterPage(sheet: Sheet, body: Frame): void {
  const { random, theme } = sheet;
  const line = theme.body.size * 1.2;
  const offset = random.chance(0.35) ? body.width * 0.55 : 0;
  const block = (lines: string[], y: number, inset = 0): number =>
    setLines(sheet, lines, theme.body, {
      ...body,
      x: body.x + inset,
      width: body.width - inset,
      y,
    }) + line;
  if (random.chance(0.15)) faxLine(sheet);

  let y =
    (random.chance(0.75) ? masthead(sheet, body, organisation(random)) : body.y) +
    random.uniform(0, 30);
  if (random.chance(0.3)) y = memoHead(sheet, { ...body, y });
  else {
    y = block([date(random)], y, offset) + line;
    if (random.chance(0.2)) stamp(sheet, body.x + body.width - 105, y + 8);
    y = block(addressLines(random), y);
    y = block([`Dear ${random.pick(['Mr.', 'Ms.', 'Dr.'])} ${properName(random)}:`], y);
  }
  const bottom = y + (body.bottom - 9 * line - y) * random.uniform(0.45, 1);
  y = new Flow(sheet).fill({ ...body, y, bottom }, { mayContinue: false }) + line;
  y = block(
    [random.pick(['Sincerely,', 'Yours truly,', 'Very truly yours,', 'Kind regards,'])],
    y,
    offset,
  );
  signature(sheet, body.x + offset + 4, y + line, random.uniform(60, 120));
  y = block([person(random), titleCase(phrase(random, 1, 3))], y + 1.6 * line, offset);
  if (random.chance(0.4)) block([`cc: ${person(random)}`], y);
  if (random.chance(0.3)) serialNumber(sheet, body);
}
