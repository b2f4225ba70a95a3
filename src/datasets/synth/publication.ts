// Pages of articles, reports, manuals and magazines: bands of columns between page-wide floats.
import { figureFloat, tableFloat } from './floats.js';
import { Flow, splitColumns } from './flow.js';
import { articleOpening, mainTitle } from './front-matter.js';
import { runningMatter } from './margins.js';
import { between, prose } from './prose.js';
import type { Frame, Sheet } from './sheet.js';
import { setRegion, tokens } from './typeset.js';

/** One table that fills the frame, or several close together. */
function tablesOnly(sheet: Sheet, frame: Frame, flow: Flow): number {
  const { random } = sheet;
  const count = random.pick([1, 1, 2, 3, 4]);
  let { y } = frame;
  for (let index = 0; index < count; index++) {
    const rows = count === 1 ? between(random, 18, 45) : between(random, 3, Math.round(36 / count));
    const end = sheet.attempt(frame.bottom, () =>
      tableFloat(sheet, { ...frame, y }, flow.tableLook, rows),
    );
    if (end !== undefined) y = end + random.uniform(9, 26);
  }
  return y;
}

function wideFloat(sheet: Sheet, frame: Frame, flow: Flow, rows: number): number | undefined {
  const { random, theme } = sheet;
  const isTable = random.chance(
    theme.kind === 'report' ? 0.75 : theme.kind === 'magazine' ? 0.3 : 0.42,
  );
  return sheet.attempt(frame.bottom, () =>
    isTable ? tableFloat(sheet, frame, flow.tableLook, rows) : figureFloat(sheet, frame),
  );
}

/** Fills a narrow column on the left with notes. Returns what is left for the text. */
function sideBar(sheet: Sheet, frame: Frame): Frame {
  const { random, theme } = sheet;
  const width = frame.width * random.uniform(0.2, 0.29);
  let { y } = frame;
  for (let count = random.integer(5); count > 0; count--) {
    const words = tokens(prose(random, between(random, 8, 45)), theme.small);
    y = setRegion(sheet, 'text', words, { ...frame, y, width }) + random.uniform(10, 50);
  }
  return { ...frame, x: frame.x + width + 16, width: frame.width - width - 16 };
}

export function publicationPage(sheet: Sheet, body: Frame, columnCount: number): void {
  const { random, theme, size } = sheet;
  const { kind } = theme;
  const flow = new Flow(sheet);
  const gutter = random.uniform(11, 26);
  const gap = random.uniform(13, 26);
  runningMatter(sheet, body);

  let { y, bottom } = body;
  const opens = random.chance(kind === 'article' ? 0.14 : kind === 'magazine' ? 0.45 : 0.22);
  if (opens) {
    y =
      kind === 'article'
        ? articleOpening(sheet, body)
        : mainTitle(sheet, body, random.pick(['left', 'left', 'centre']));
  }
  if (!(opens && kind === 'article')) {
    if (random.chance(size.width > size.height ? 0.6 : kind === 'report' ? 0.25 : 0.08)) {
      y = tablesOnly(sheet, { ...body, y }, flow);
      if (random.chance(0.4)) return;
    } else if (kind === 'article' && random.chance(0.05)) {
      y =
        (sheet.attempt(bottom, () => figureFloat(sheet, body, random.uniform(0.9, 1.3))) ?? y) +
        gap;
    } else if (random.chance(columnCount > 1 ? 0.33 : 0.2)) {
      y = (wideFloat(sheet, { ...body, y }, flow, between(random, 3, 20)) ?? y) + gap;
    }
  }
  if (bottom - y < 50) return;

  const floatsBelow = bottom - y > 330 && random.chance(columnCount > 1 ? 0.2 : 0.08);
  const endsEarly = !floatsBelow && random.chance(kind === 'article' ? 0.07 : 0.18);
  if (floatsBelow || endsEarly)
    bottom = y + Math.max(50, (bottom - y) * random.uniform(0.25, floatsBelow ? 0.55 : 0.8));
  const band = { ...body, y, bottom };
  const text =
    columnCount === 1 && !theme.typewritten && random.chance(0.17) ? sideBar(sheet, band) : band;
  const ruled = random.chance(kind === 'magazine' ? 0.3 : 0.03);
  splitColumns(text, columnCount, gutter).forEach((column, index) => {
    if (ruled && index > 0)
      sheet.rule(column.x - gutter / 2, y, column.x - gutter / 2, bottom, 0.5);
    const floats = kind === 'article' && columnCount > 1 && random.chance(0.16);
    const end = floats ? wideFloat(sheet, column, flow, between(random, 4, 18)) : undefined;
    flow.fill(
      { ...column, y: end === undefined ? y : end + gap },
      { mayContinue: !opens || index > 0 },
    );
  });
  if (floatsBelow) wideFloat(sheet, { ...body, y: bottom + gap }, flow, between(random, 8, 30));
}
