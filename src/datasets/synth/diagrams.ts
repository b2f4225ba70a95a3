// Line drawings: flow charts, trees and schematics.
import type { Box } from '../../geometry/box.js';
import type { Panel } from './charts.js';
import { acronym, between, digits, phrase, properName, repeat } from './prose.js';
import type { Point, Sheet } from './sheet.js';
import { breakLines, fitting, setLine, tokens } from './typeset.js';

function arrow(sheet: Sheet, from: Point, [x, y]: Point): void {
  const angle = Math.atan2(y - from[1], x - from[0]);
  const barb = (turn: number): Point => [
    x - 4 * Math.cos(angle + turn),
    y - 4 * Math.sin(angle + turn),
  ];
  sheet.stroke([from, [x, y]], 0.7, '#000');
  sheet.stroke([barb(0.45), [x, y], barb(-0.45)], 0.9, '#000');
}

export const flowChart: Panel = (sheet, [left, top, right, bottom], { label }) => {
  const { random, theme } = sheet;
  const { size } = label;
  const levels = Math.max(
    2,
    Math.min(between(random, 3, 7), Math.floor((bottom - top) / (4.5 * size))),
  );
  const pitch = (bottom - top) / (levels - 0.4);
  const widest = Math.max(1, Math.min(4, Math.floor((right - left) / (9 * size))));
  const shaded = random.chance(0.5);
  let parents: Point[] = [];
  for (let level = 0; level < levels; level++) {
    const count = level === 0 ? 1 : between(random, Math.min(2, widest), widest);
    const slot = (right - left) / count;
    const width = Math.min(slot * 0.85, 18 * size);
    const y = top + level * pitch;
    parents = repeat(count, (index): Point => {
      const x = left + slot * (index + 0.5);
      const box: Box = [x - width / 2, y, x + width / 2, y + 0.6 * pitch];
      if (shaded) sheet.fill(box, theme.tint);
      sheet.outline(box, 0.7);
      const lines = breakLines(tokens(phrase(random, 1, 7), label), width - 6).slice(
        0,
        Math.floor((0.6 * pitch) / (1.25 * size)),
      );
      lines.forEach((line, row) => {
        const baseline = y + 0.3 * pitch + (row - lines.length / 2 + 0.75) * 1.2 * size;
        setLine(sheet, line, box[0], baseline, width, 'centre');
      });
      if (level > 0)
        arrow(sheet, parents[Math.floor(((index + 0.5) * parents.length) / count)], [x, y]);
      return [x, box[3]];
    });
  }
};

/** A dendrogram with a name at each leaf. */
export const tree: Panel = (sheet, [left, top, right, bottom], { label }) => {
  const { random } = sheet;
  const leaves = Math.max(2, Math.floor((bottom - top) / (label.size * random.uniform(1.25, 2))));
  const pitch = (bottom - top) / leaves;
  const tips = left + (right - left) * 0.62;
  const branch = (first: number, count: number, from: number): number => {
    const x = from + (tips - from) * random.uniform(0.1, count === 1 ? 1 : 0.4);
    let y = top + (first + 0.5) * pitch;
    if (count === 1) {
      const name = `${properName(random)} ${acronym(random, 2)}${digits(random, 3)}`;
      setLine(sheet, fitting(name, label, right - x - 3), x + 3, y + 0.3 * label.size);
    } else {
      const upper = between(random, 1, count - 1);
      const ends = [branch(first, upper, x), branch(first + upper, count - upper, x)];
      sheet.rule(x, ends[0], x, ends[1]);
      y = (ends[0] + ends[1]) / 2;
    }
    sheet.rule(from, y, x, y);
    return y;
  };
  branch(0, leaves, left);
};

/** Outlined parts with labels, which pass for apparatus, networks, maps and molecules. */
export const schematic: Panel = (sheet, [left, top, right, bottom], { label, colours }) => {
  const { random } = sheet;
  const [columns, rows] = [right - left, bottom - top].map((side) =>
    Math.max(1, Math.round(side / (label.size * random.uniform(6, 10)))),
  );
  const [width, height] = [(right - left) / columns, (bottom - top) / rows];
  let previous: Point | undefined;
  for (let index = 0; index < columns * rows; index++) {
    const x = left + ((index % columns) + random.uniform(0.42, 0.58)) * width;
    const y = top + (Math.floor(index / columns) + 0.4) * height - 0.3 * label.size;
    const [across, down] = [width * random.uniform(0.2, 0.4), height * random.uniform(0.18, 0.32)];
    const corners = random.pick([4, 4, 6, 24, 24]);
    const wobble = random.pick([0, 0, 0.3]);
    const outline = repeat(corners, (corner): Point => {
      const angle = (2 * Math.PI * (corner + 0.5)) / corners;
      const reach = 1 - random.uniform(0, wobble);
      return [x + across * reach * Math.cos(angle), y + down * reach * Math.sin(angle)];
    });
    if (random.chance(0.5))
      sheet.dot(x, y, Math.min(across, down) * random.uniform(0.3, 0.7), random.pick(colours));
    sheet.stroke([...outline, outline[0]], random.uniform(0.5, 1.4), '#000');
    if (previous && index % columns > 0) arrow(sheet, previous, [x - across, y]);
    if (index >= columns && random.chance(0.5)) arrow(sheet, [x, y - 0.42 * height], [x, y - down]);
    setLine(
      sheet,
      fitting(phrase(random, 1, 2), label, width * 0.75),
      x,
      y + down + label.size,
      0,
      'centre',
    );
    previous = [x + across, y];
  }
};
