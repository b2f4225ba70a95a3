// Charts, each drawn inside a box with its axes and its legend.
import type { Box } from '../../geometry/box.js';
import type { TextStyle } from './fonts.js';
import { acronym, between, phrase, repeat } from './prose.js';
import { grow, type Point, type Sheet } from './sheet.js';
import { hsl } from './theme.js';
import { fitting, setLine, setTurned, tokens, widthOf } from './typeset.js';

/** What the panels of one figure share. */
export interface FigureLook {
  label: TextStyle;
  colours: string[];
  coloured: boolean;
}

export type Panel = (sheet: Sheet, box: Box, look: FigureLook) => void;
type Plot = (sheet: Sheet, area: Box, colours: string[], slots: number) => void;

const bars: Plot = (sheet, [left, top, right, bottom], colours, slots) => {
  const { random } = sheet;
  const stacked = random.chance(0.2);
  const whiskered = !stacked && random.chance(0.45);
  const outlined = random.chance(0.5);
  const slot = (right - left) / slots;
  const width = (slot * 0.7) / (stacked ? 1 : colours.length);
  for (let index = 0; index < slots; index++) {
    let base = bottom;
    colours.forEach((colour, series) => {
      const x = left + slot * (index + 0.15) + (stacked ? 0 : series * width);
      const y =
        base - ((bottom - top) * random.uniform(0.1, 0.88)) / (stacked ? colours.length : 1);
      sheet.fill([x, y, x + width, base], colour);
      if (outlined) sheet.outline([x, y, x + width, base], 0.5);
      if (whiskered)
        whisker(sheet, x + width / 2, y - (bottom - top) * random.uniform(0.02, 0.1), y, width / 4);
      if (stacked) base = y;
    });
  }
};

function whisker(sheet: Sheet, x: number, top: number, bottom: number, arm: number): void {
  sheet.rule(x, top, x, bottom, 0.5);
  for (const y of [top, bottom]) sheet.rule(x - arm, y, x + arm, y, 0.5);
}

const curves: Plot = (sheet, [left, top, right, bottom], colours, slots) => {
  const { random } = sheet;
  const count = random.pick([slots + 1, slots + 1, 30, 70]);
  const roughness = random.logUniform(0.01, 0.12);
  for (const colour of colours) {
    let level = random.uniform(0.1, 0.9);
    const trend = (random.uniform() - level) / count;
    const points = repeat(count, (index): Point => {
      level = Math.min(0.97, Math.max(0.03, level + trend + random.normal(0, roughness)));
      return [left + ((right - left) * index) / (count - 1), bottom - level * (bottom - top)];
    });
    sheet.stroke(points, random.uniform(0.7, 1.5), colour, random.chance(0.2) ? [3, 2] : []);
    if (count < 15) for (const [x, y] of points) sheet.dot(x, y, 1.8, colour);
  }
};

const scatter: Plot = (sheet, [left, top, right, bottom], colours) => {
  const { random } = sheet;
  const radius = random.uniform(0.8, 2);
  for (const colour of colours) {
    const [slope, spread] = [random.uniform(-0.8, 0.8), random.uniform(0.05, 0.2)];
    for (let count = between(random, 12, 50); count > 0; count--) {
      const x = random.uniform(0.03, 0.97);
      const y = random.normal(0.5 + slope * (x - 0.5), spread);
      if (y > 0.02 && y < 0.98)
        sheet.dot(left + x * (right - left), bottom - y * (bottom - top), radius, colour);
    }
  }
};

const boxPlot: Plot = (sheet, [left, top, right, bottom], colours, slots) => {
  const slot = (right - left) / slots;
  for (let index = 0; index < slots; index++) {
    const x = left + slot * (index + 0.5);
    const y = top + (bottom - top) * sheet.random.uniform(0.3, 0.7);
    const reach = (bottom - top) * sheet.random.uniform(0.05, 0.14);
    const box: Box = [x - slot / 4, y - reach, x + slot / 4, y + reach];
    whisker(sheet, x, y - 2 * reach, y + 2 * reach, slot / 8);
    sheet.fill(box, colours.length > 1 ? colours[index % colours.length] : '#fff');
    sheet.outline(box);
    sheet.rule(box[0], y, box[2], y, 1);
  }
};

const heatMap: Plot = (sheet, [left, top, right, bottom], _, slots) => {
  const { random } = sheet;
  const [columns, rows] = [slots * between(random, 1, 2), between(random, 5, 14)];
  const [width, height] = [(right - left) / columns, (bottom - top) / rows];
  const [hue, sweep] = [random.uniform(0, 240), random.pick([0, 60, 200])];
  for (let index = 0; index < columns * rows; index++) {
    const [x, y] = [left + (index % columns) * width, top + Math.floor(index / columns) * height];
    const heat = random.uniform();
    sheet.fill([x, y, x + width, y + height], hsl(hue + heat * sweep, 75, 85 - 55 * heat));
  }
};

/** Keys in a row along the top of `box`, or in a column down its left side. */
function legend(
  sheet: Sheet,
  [left, top, right, bottom]: Box,
  colours: string[],
  label: TextStyle,
  inRow: boolean,
): void {
  const { size } = label;
  const width = (right - left) / (inRow ? colours.length : 1);
  colours.forEach((colour, index) => {
    const [x, y] = inRow ? [left + index * width, top] : [left, top + index * 1.4 * size];
    if (y + size > bottom || width < 4 * size) return;
    sheet.fill([x, y + 0.2 * size, x + size, y + 0.8 * size], colour);
    setLine(
      sheet,
      fitting(phrase(sheet.random, 1, 2), label, width - 2 * size),
      x + 1.4 * size,
      y + 0.8 * size,
    );
  });
}

function axes(sheet: Sheet, area: Box, slots: number, label: TextStyle): void {
  const { random } = sheet;
  const [left, top, right, bottom] = area;
  const { size } = label;
  const ticks = Math.max(
    1,
    Math.min(between(random, 4, 7), Math.floor((bottom - top) / (1.6 * size))),
  );
  const step = random.pick([0.1, 0.2, 0.5, 1, 2, 5, 10, 20, 50, 100]);
  const gridded = random.chance(0.35);
  if (random.chance(0.1)) sheet.fill(area, '#e8e8e8');
  for (let tick = 0; tick <= ticks; tick++) {
    const y = bottom - ((bottom - top) * tick) / ticks;
    if (gridded) sheet.rule(left, y, right, y, 0.4, '#aaa');
    sheet.rule(left - 2, y, left, y, 0.5);
    setLine(
      sheet,
      tokens((tick * step).toFixed(step < 1 ? 1 : 0), label),
      left - 4,
      y + 0.33 * size,
      0,
      'right',
    );
  }
  const slot = (right - left) / slots;
  const name = random.pick<(index: number) => string>([
    (i) => String(2001 + i),
    (i) => String(5 * i + 5),
    () => acronym(random),
    () => phrase(random, 1, 1),
  ]);
  for (let index = 0; index < slots; index++) {
    const x = left + slot * index;
    sheet.rule(x + slot / 2, bottom, x + slot / 2, bottom + 2, 0.5);
    setLine(sheet, fitting(name(index), label, slot - 3), x, bottom + 3 + size, slot, 'centre');
  }
  if (random.chance(0.4)) sheet.outline(area);
  else
    sheet.stroke(
      [
        [left, top],
        [left, bottom],
        [right, bottom],
      ],
      0.7,
      '#000',
    );
}

export const chart: Panel = (sheet, [left, top, right, bottom], look) => {
  const { random } = sheet;
  const { label } = look;
  const { size } = label;
  const colours = look.colours.slice(0, between(random, 1, 4));
  const key = colours.length > 1 ? random.pick(['above', 'beside', 'none']) : 'none';
  const keyWidth = key === 'beside' && right - left > 25 * size ? 8 * size : 0;
  const area: Box = [
    left + 3.8 * size + 2,
    top + (key === 'above' ? 2 : 0.6) * size,
    right - keyWidth - 2,
    bottom - 2.8 * size - 3,
  ];
  const [width, height] = [area[2] - area[0], area[3] - area[1]];
  const slots = Math.max(2, Math.min(between(random, 3, 10), Math.floor(width / (3 * size))));
  axes(sheet, area, slots, label);
  random.pick([bars, bars, bars, curves, curves, curves, scatter, scatter, boxPlot, heatMap])(
    sheet,
    area,
    colours,
    slots,
  );
  if (key === 'above') legend(sheet, [area[0], top, area[2], area[1]], colours, label, true);
  if (keyWidth > 0)
    legend(sheet, [area[2] + size, area[1] + size, right, bottom], colours, label, false);
  if (random.chance(0.7))
    setLine(
      sheet,
      fitting(phrase(random, 1, 4), label, width),
      area[0],
      bottom - 0.3 * size,
      width,
      'centre',
    );
  if (random.chance(0.8)) {
    const name = fitting(phrase(random, 1, 4), label, height);
    setTurned(sheet, name, left + size, area[3] - (height - widthOf(name)) / 2, -Math.PI / 2);
  }
};

export const pie: Panel = (sheet, [left, top, right, bottom], { colours, label }) => {
  const radius = Math.min((right - left) * 0.3, (bottom - top) / 2);
  const [x, y] = [left + (right - left) * 0.32, (top + bottom) / 2];
  const cuts = [
    0,
    ...repeat(colours.length - 1, () => sheet.random.uniform(0, 2 * Math.PI)).sort((a, b) => a - b),
    2 * Math.PI,
  ];
  sheet.shape(grow([x, y, x, y], radius), (context) => {
    colours.forEach((colour, index) => {
      context.fillStyle = colour;
      context.beginPath();
      context.moveTo(x, y);
      context.arc(x, y, radius, cuts[index], cuts[index + 1]);
      context.fill();
    });
  });
  if (sheet.random.chance(0.3)) sheet.dot(x, y, radius * 0.55, '#fff');
  legend(sheet, [x + radius + label.size, y - radius * 0.7, right, bottom], colours, label, false);
};
