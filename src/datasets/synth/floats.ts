// Tables and figures with their captions and notes. Each returns `Infinity` where it has no room.
import { figure } from './figure.js';
import { between, phrase, prose } from './prose.js';
import type { Frame, Sheet } from './sheet.js';
import type { TableLook } from './table-look.js';
import { table } from './table.js';
import { heading, wordsIn } from './text-blocks.js';
import { setRegion, tokens, widthOf } from './typeset.js';

function caption(sheet: Sheet, frame: Frame, name: string, mostLines: number): number {
  const { random, theme } = sheet;
  const { small } = theme;
  const bold = {
    ...small,
    bold: true,
    colour: random.chance(0.3) ? theme.headings[0].style.colour : small.colour,
  };
  const number = `${random.chance(0.12) ? name.toUpperCase() : name} ${between(random, 1, 9)}`;
  const text = prose(random, 3 + wordsIn(random.uniform(0.1, mostLines), frame.width, small));
  const words = tokens(
    text,
    random.pick([small, small, small, mostLines < 3 ? bold : small, { ...small, italic: true }]),
  );
  if (name === 'Table' && random.chance(0.2)) {
    const y = setRegion(sheet, 'title', tokens(number, bold), frame);
    return setRegion(sheet, 'text', words, { ...frame, y: y + 1 });
  }
  words.unshift(
    ...tokens(number + random.pick(['.', '.', ':', '']), random.chance(0.8) ? bold : small),
  );
  const centred = widthOf(words) < frame.width && random.chance(0.35);
  return setRegion(sheet, 'text', words, frame, { align: centred ? 'centre' : theme.align });
}

/** What stands over a table outside journals: a heading, a sentence, a caption or nothing. */
function tableLead(sheet: Sheet, frame: Frame): number {
  const { random, theme } = sheet;
  if (random.chance(theme.kind === 'article' ? 0.95 : 0.3))
    return caption(sheet, frame, 'Table', 2.2);
  if (random.chance(0.4)) return heading(sheet, frame, 1, phrase(random, 2, 6));
  if (random.chance(0.3)) return frame.y;
  const text = prose(random, between(random, 6, 28)).replace(/\.$/, ':');
  return setRegion(sheet, 'text', tokens(text, theme.body), frame, { leading: theme.leading });
}

export function tableFloat(sheet: Sheet, frame: Frame, look: TableLook, rows: number): number {
  const { random, theme } = sheet;
  const { size } = theme.small;
  const captionBelow = random.chance(0.05);
  const noted = !captionBelow && random.chance(theme.kind === 'article' ? 0.55 : 0.25);
  const y = (captionBelow ? frame.y : tableLead(sheet, frame)) + size * random.uniform(0.3, 1);
  const end = table(
    sheet,
    { ...frame, y, bottom: frame.bottom - (noted || captionBelow ? 3.2 * size : 0) },
    look,
    rows,
  );
  if (end === Infinity || !(noted || captionBelow)) return end;
  const below = { ...frame, y: end + size * random.uniform(0.3, 0.8) };
  if (captionBelow) return caption(sheet, below, 'Table', 2);
  const style = { ...theme.small, size: size * 0.92 };
  const note = `${random.pick(['*', 'Note:', 'Source:', '(1)', 'a', ''])} ${prose(random, wordsIn(random.uniform(0.3, 3), frame.width, style))}`;
  return setRegion(sheet, 'text', tokens(note, style), below);
}

export function figureFloat(
  sheet: Sheet,
  frame: Frame,
  aspect = sheet.random.uniform(0.4, frame.width > 300 ? 0.8 : 1.15),
): number {
  const { random, theme } = sheet;
  const { size } = theme.small;
  const captioned = random.chance(theme.kind === 'article' ? 1 : 0.65);
  const width =
    frame.width * (random.chance(0.5) || frame.width < 180 ? 1 : random.uniform(0.68, 0.95));
  const height = Math.min(width * aspect, frame.bottom - frame.y - (captioned ? 5 * size : 0));
  if (height < 80) return Infinity;
  const x = frame.x + (frame.width - width) / 2;
  figure(sheet, [x, frame.y, x + width, frame.y + height]);
  if (!captioned) return frame.y + height;
  const below = { ...frame, y: frame.y + height + size * random.uniform(0.5, 1.4) };
  return caption(
    sheet,
    below,
    random.pick(['Figure', 'Figure', 'Fig.']),
    theme.kind === 'article' ? random.pick([2, 4, 7]) : 1.5,
  );
}
