// A figure: one panel or a grid of them, as one region.
import type { Box } from '../../geometry/box.js';
import { chart, pie, type FigureLook, type Panel } from './charts.js';
import { flowChart, schematic, tree } from './diagrams.js';
import { SANS } from './fonts.js';
import { gel, photograph } from './pictures.js';
import { between, repeat } from './prose.js';
import { grow, type Sheet } from './sheet.js';
import { grey, hsl } from './theme.js';

/** A panel is at least this wide and this tall, in ems of its labels. */
const SMALLEST_PANEL = [14, 11];

function chooseLook({ random, theme }: Sheet): FigureLook {
  const coloured = random.chance(0.62);
  const hue = random.uniform(0, 360);
  const colours = repeat(5, (index) =>
    coloured
      ? hsl(hue + 77 * index, random.uniform(45, 90), random.uniform(35, 58))
      : grey([30, 150, 85, 195, 120][index]),
  );
  const size = theme.kind === 'slide' ? random.uniform(9, 13) : random.uniform(5.8, 8.5);
  const family = random.chance(0.8) ? random.pick(SANS) : theme.body.family;
  return { coloured, colours, label: { family, size, colour: '#111', bold: random.chance(0.2) } };
}

function choosePanel({ random, theme }: Sheet): Panel {
  if (random.chance(theme.kind === 'magazine' ? 0.7 : theme.kind === 'report' ? 0.15 : 0.27))
    return photograph;
  if (random.chance(theme.kind === 'manual' ? 0.3 : 0.62)) return chart;
  return random.pick(
    theme.kind === 'article'
      ? [flowChart, flowChart, schematic, tree, gel, gel, pie]
      : [flowChart, schematic, pie],
  );
}

export function figure(sheet: Sheet, outer: Box): void {
  const { random, theme } = sheet;
  const look = chooseLook(sheet);
  const framed = random.chance(0.18);
  const [left, top, right, bottom] = framed ? grow(outer, -6) : outer;
  const divided = random.chance(theme.kind === 'article' ? 0.6 : 0.15);
  const [columns, rows] = [right - left, bottom - top].map((side, axis) => {
    const most = Math.max(
      1,
      Math.min(4, Math.floor(side / (SMALLEST_PANEL[axis] * look.label.size))),
    );
    return divided ? between(random, Math.ceil(most / 2), most) : 1;
  });
  const usual = choosePanel(sheet);
  const mixed = random.chance(0.3);
  const gap = random.uniform(3, 14);
  const [width, height] = [(right - left + gap) / columns, (bottom - top + gap) / rows];
  const letter = { ...look.label, size: look.label.size * 1.45, bold: true };
  const letters = columns * rows > 1 ? random.pick(['A', 'A', 'a', '']) : '';
  sheet.region('figure', () => {
    if (framed)
      sheet.outline(outer, random.uniform(0.4, 1), random.pick(['#000', '#888', theme.accent]));
    for (let index = 0; index < columns * rows; index++) {
      const [x, y] = [left + (index % columns) * width, top + Math.floor(index / columns) * height];
      const panel = mixed ? choosePanel(sheet) : usual;
      const inset = letters ? letter.size : 0;
      if (letters)
        sheet.word(
          String.fromCharCode(letters.charCodeAt(0) + index),
          x,
          y + 0.8 * letter.size,
          letter,
        );
      panel(sheet, [x + inset, y, x + width - gap, y + height - gap], look);
    }
  });
}
