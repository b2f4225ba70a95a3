import { printable } from '../system/text.js';
import type { Validation } from '../tasks/job.js';
import type { LogRow } from './checkpoint.js';

type Point = readonly [x: number, y: number];

interface Curve {
  name: string;
  colour: string;
  points: Point[];
}

const [BLUE, ORANGE] = ['#2563eb', '#ea580c'];
const PANEL = { width: 380, height: 260, left: 56, top: 44, gap: 90 };

function text(x: number, y: number, content: string | number, attributes = ''): string {
  const escaped = printable(String(content)).replace(
    /[&<>]/g,
    (character) => `&#${character.charCodeAt(0)};`,
  );
  return `<text x="${x}" y="${y}" ${attributes}>${escaped}</text>`;
}

function svg(width: number, height: number, parts: string[]): string {
  const size = `width="${width}" height="${height}"`;
  const open = `<svg xmlns="http://www.w3.org/2000/svg" ${size} font-family="sans-serif" font-size="12">`;
  return [open, `<rect ${size} fill="white"/>`, ...parts, '</svg>\n'].join('\n');
}

/** Curves over the steps, on an axis from 0 to `highest`. */
function panel(index: number, curves: Curve[], steps: number, highest: number): string[] {
  const { width, height, top } = PANEL;
  const left = PANEL.left + index * (width + PANEL.gap);
  const xOf = (step: number): number => left + Math.round((10 * width * step) / steps) / 10;
  const yOf = (value: number): number => top + Math.round(10 * height * (1 - value / highest)) / 10;
  const grid = [0, 0.25, 0.5, 0.75, 1].flatMap((share) => [
    `<path d="M${left} ${yOf(share * highest)}h${width}" stroke="#e5e7eb"/>`,
    text(
      left - 8,
      yOf(share * highest) + 4,
      Number((share * highest).toPrecision(3)),
      'text-anchor="end"',
    ),
    text(xOf(share * steps), top + height + 18, Math.round(share * steps), 'text-anchor="middle"'),
  ]);
  const lines = curves.flatMap(({ name, colour, points }, order) => {
    const at = points.map(([step, value]) => [xOf(step), yOf(value)]);
    const dots = at.length > 40 ? [] : at;
    return [
      text(left + order * 130, top - 16, name, `fill="${colour}" font-weight="bold"`),
      `<polyline points="${at.join(' ')}" fill="none" stroke="${colour}" stroke-width="1.5"/>`,
      ...dots.map(([x, y]) => `<circle cx="${x}" cy="${y}" r="2.5" fill="${colour}"/>`),
    ];
  });
  return [
    ...grid,
    text(left + width / 2, top + height + 38, 'step', 'text-anchor="middle"'),
    ...lines,
  ];
}

/** The losses beside the validation scores. */
export function plotCurves(log: readonly LogRow[]): string {
  const validated = log.flatMap(({ step, validation }) =>
    validation ? [{ step, ...validation }] : [],
  );
  const losses: Curve[] = [
    { name: 'training loss', colour: BLUE, points: log.map(({ step, loss }) => [step, loss]) },
    {
      name: 'validation loss',
      colour: ORANGE,
      points: validated.map(({ step, loss }) => [step, loss]),
    },
  ];
  const scores = Object.keys(validated[0]?.scores ?? {}).map((name, order): Curve => ({
    name: `validation ${name}`,
    colour: order === 0 ? ORANGE : BLUE,
    points: validated.map(({ step, scores }) => [step, scores[name]]),
  }));
  const steps = log.at(-1)?.step ?? 1;
  const highest = losses
    .flatMap(({ points }) => points)
    .reduce((most, [, y]) => Math.max(most, y), 1e-6);
  const unit = 10 ** Math.floor(Math.log10(highest)) / 2.5;
  const roundTop = Math.ceil(highest / unit) * unit;
  const panels = [...panel(0, losses, steps, roundTop), ...panel(1, scores, steps, 1)];
  return svg(2 * (PANEL.width + PANEL.gap), PANEL.top + PANEL.height + 56, panels);
}

/** True classes down the side and predicted ones along the top, shaded by their share of a row. */
export function plotConfusion({ labels, confusion }: NonNullable<Validation['classes']>): string {
  const cell = 32;
  const margin = 48 + 7 * Math.max(...labels.map((label) => label.length));
  const centre = (index: number): number => margin + (index + 0.5) * cell;
  const names = labels.flatMap((label, i) => [
    text(margin - 8, centre(i) + 4, label, 'text-anchor="end"'),
    text(8 - margin, centre(i) + 4, label, 'transform="rotate(-90)"'),
  ]);
  const cells = confusion.flatMap((row, i) => {
    const total = row.reduce((sum, count) => sum + count, 0);
    return row.flatMap((count, j) => {
      if (count === 0) return [];
      const place = `x="${margin + j * cell}" y="${margin + i * cell}" width="${cell}" height="${cell}"`;
      const ink = count / total > 0.6 ? 'white' : 'black';
      return [
        `<rect ${place} fill="${i === j ? BLUE : ORANGE}" opacity="${(count / total).toFixed(2)}"/>`,
        text(centre(j), centre(i) + 4, count, `text-anchor="middle" fill="${ink}"`),
      ];
    });
  });
  const side = labels.length * cell;
  const title = 'font-weight="bold" text-anchor="middle"';
  return svg(margin + side + 16, margin + side + 16, [
    text(margin + side / 2, 18, 'predicted', title),
    text(-margin - side / 2, 18, 'true', `${title} transform="rotate(-90)"`),
    ...names,
    ...cells,
    `<rect x="${margin}" y="${margin}" width="${side}" height="${side}" fill="none" stroke="#9ca3af"/>`,
  ]);
}
