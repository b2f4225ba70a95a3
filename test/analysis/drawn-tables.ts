import { createCanvas } from '@napi-rs/canvas';
import { withCells } from '../../src/analysis/cells.js';
import { arrangeRegions } from '../../src/analysis/regions.js';
import { cssFont, measure } from '../../src/datasets/synth/fonts.js';
import { rotation } from '../../src/datasets/synth/sheet.js';
import { turnRaster } from '../../src/documents/raster.js';
import { oppositeTurns, turnBox, turnSize } from '../../src/geometry/box.js';
import { compose, transformBox } from '../../src/geometry/matrix.js';
import { UprightPage } from '../../src/tasks/upright-page.js';

const PAGE = { width: 1000, height: 420 };
const [LEFT, TOP, COLUMN, LINE, PADDING] = [100, 50, 170, 15, 5];

/**
 * Draws rows of texts, with labels on the left and values on the right of their cells. `null`
 * widens the cell before it, and `$` stands apart at the left of its cell.
 */
export function drawTable(rows, { rules = 'none', shade, angle = 0, family = 'arimo' } = {}) {
  const style = { family, size: 12, colour: 'black' };
  const widthOf = (text) => measure(text, style).advance;
  const canvas = createCanvas(PAGE.width, PAGE.height);
  const context = canvas.getContext('2d');
  context.fillStyle = 'white';
  context.fillRect(0, 0, PAGE.width, PAGE.height);
  const view = compose([1, 0, 0, 1, -500, -210], rotation(angle, 500, 210));
  context.setTransform(...view);
  context.font = cssFont(style);

  const words = [];
  const write = (line, x, y) => {
    for (const text of line.split(' ').filter(Boolean)) {
      context.fillText(text, x, y + 11);
      words.push({ text, box: transformBox([x, y + 1, x + widthOf(text), y + 14], view) });
      x += widthOf(`${text} `);
    }
  };
  const width = COLUMN * rows[0].length;
  const headings = rows[0].includes(null) ? 2 : 1;
  let y = TOP;
  rows.forEach((texts, row) => {
    const height =
      LINE * Math.max(...texts.map((text) => text?.split('\n').length ?? 1)) + 2 * PADDING;
    const isDark = shade && row === 0;
    context.fillStyle = isDark ? '#234' : shade && row % 2 === 0 ? '#ddd' : 'white';
    context.fillRect(LEFT, y, width, height);
    context.fillStyle = isDark ? 'white' : 'black';
    if (rules === 'rows' || (rules === 'heading' && row === headings))
      context.fillRect(LEFT, y, width, 1);
    texts.forEach((text, column) => {
      if (text === null) return;
      let span = 1;
      while (texts[column + span] === null) span++;
      const [x, room] = [LEFT + column * COLUMN, span * COLUMN];
      if (rules === 'grid') context.strokeRect(x + 0.5, y + 0.5, room, height);
      if (span > 1 && rules === 'heading') context.fillRect(x + 9, y + height - 3, room - 18, 1);
      if (text.startsWith('$ ')) write('$', x + 70, y + PADDING);
      text
        .replace(/^\$ /, '')
        .split('\n')
        .forEach((line, at) => {
          const spare = room - 16 - widthOf(line);
          const indent = span > 1 ? spare / 2 : column > 0 ? spare : 0;
          write(line, x + 8 + indent, y + PADDING + at * LINE);
        });
    });
    y += height;
  });
  const data = Uint8Array.from(canvas.data().filter((_, at) => at % 4 === 1));
  const box = transformBox([LEFT, TOP, LEFT + width, y], view);
  return { raster: { ...PAGE, channels: 1, data }, words, box };
}

/** The table region of a picture that is shown so that `turns` make it upright. */
export async function tableOf({ raster, words, box }, turns = 0) {
  const show = (upright) => turnBox(upright, raster, oppositeTurns(turns));
  const shown = await turnRaster(raster, oppositeTurns(turns));
  const page = {
    ...turnSize(raster, turns),
    unit: 'px',
    render: (options) => turnRaster(shown, options.turns ?? 0),
  };
  const given = words.map(({ text, box }) => ({ text, box: show(box) }));
  const arranged = arrangeRegions(
    [{ label: 'table', score: 1, box: show(box) }],
    given,
    page,
    turns,
  );
  const regions = await withCells(arranged, given, new UprightPage(page, turns));
  return regions.find(({ label }) => label === 'table');
}

/** As `drawTable` takes them: `null` wherever a cell reaches that starts elsewhere. */
export function rowsOf({ cells }) {
  const rows = [];
  for (const { row, column, rowSpan, columnSpan, text } of cells) {
    for (let y = row; y < row + rowSpan; y++) {
      for (let x = column; x < column + columnSpan; x++) (rows[y] ??= [])[x] = null;
    }
    rows[row][column] = text;
  }
  return rows;
}
