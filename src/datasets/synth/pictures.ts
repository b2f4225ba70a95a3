// Continuous-tone pictures: photographs, micrographs and gels.
import { createCanvas, type Canvas } from '@napi-rs/canvas';
import { Random } from '../../tensor/random.js';
import type { Panel } from './charts.js';
import { acronym, between, repeat } from './prose.js';
import { grey, hsl } from './theme.js';
import { fitting, setLine } from './typeset.js';

const LATTICE = 64;
/** A picture is computed with no more pixels than this a side, and stretched. */
const TEXTURE_SIDE = 150;
let lattice: Float32Array | undefined;

/** Smooth noise from 0 to 1, with features about one unit wide. */
function valueNoise(values: Float32Array, x: number, y: number): number {
  const column = Math.floor(x);
  const row = Math.floor(y);
  const left = column % LATTICE;
  const right = (column + 1) % LATTICE;
  const top = (row % LATTICE) * LATTICE;
  const bottom = ((row + 1) % LATTICE) * LATTICE;
  const upper = values[top + left] + (values[top + right] - values[top + left]) * (x - column);
  const lower =
    values[bottom + left] + (values[bottom + right] - values[bottom + left]) * (x - column);
  return upper + (lower - upper) * (y - row);
}

/** Fractal noise through a ramp of RGB colours. `steps` above 1 gives it hard edges. */
function texture(
  random: Random,
  width: number,
  height: number,
  ramp: number[][],
  steps: number,
): Canvas {
  if (!lattice) {
    const source = new Random('synth', 'lattice');
    lattice = Float32Array.from({ length: LATTICE * LATTICE }, () => source.uniform());
  }
  const canvas = createCanvas(width, height);
  const context = canvas.getContext('2d');
  const image = context.createImageData(width, height);
  const { data } = image;
  const frequency = random.logUniform(0.015, 0.12);
  const grain = random.uniform(0.05, 0.35);
  const [startX, startY] = repeat(2, () => random.uniform(0, LATTICE));
  for (let row = 0, at = 0; row < height; row++) {
    for (let column = 0; column < width; column++, at += 4) {
      const x = startX + column * frequency;
      const y = startY + row * frequency;
      let level = 0.7 * valueNoise(lattice, x, y) + 0.3 * valueNoise(lattice, 2.7 * y, 2.7 * x);
      if (steps > 1) level = Math.round(level * steps) / steps;
      level += grain * (valueNoise(lattice, column * 0.7, row * 0.7) - 0.5);
      const position = Math.min(0.999, Math.max(0, 1.6 * level - 0.3)) * (ramp.length - 1);
      const stop = Math.floor(position);
      for (let channel = 0; channel < 3; channel++) {
        data[at + channel] =
          ramp[stop][channel] + (ramp[stop + 1][channel] - ramp[stop][channel]) * (position - stop);
      }
      data[at + 3] = 255;
    }
  }
  context.putImageData(image, 0, 0);
  return canvas;
}

function chooseRamp(random: Random, coloured: boolean): number[][] {
  const tone = (level: number): number[] =>
    repeat(3, () => level + (coloured ? random.uniform(-35, 35) : 0));
  const glow = coloured
    ? random.pick([
        [40, 230, 60],
        [230, 40, 40],
        [60, 90, 250],
      ])
    : [230, 230, 230];
  const stain = coloured
    ? [
        [90, 40, 130],
        [215, 130, 180],
        [240, 220, 235],
      ]
    : [80, 170, 230].map(tone);
  const photograph = repeat(4, (stop) => tone(20 + 58 * stop + random.uniform(-20, 30)));
  return random.pick([
    photograph,
    photograph,
    photograph,
    stain,
    [[0, 0, 0], [4, 4, 4], [15, 15, 15], glow],
  ]);
}

export const photograph: Panel = (sheet, box, { coloured }) => {
  const { random } = sheet;
  const [left, top, right, bottom] = box;
  const [width, height] = [right - left, bottom - top];
  const shrink = Math.min(1, TEXTURE_SIDE / Math.max(width, height));
  sheet.shape(box, (context) => {
    const image = texture(
      random,
      Math.ceil(width * shrink),
      Math.ceil(height * shrink),
      chooseRamp(random, coloured),
      random.pick([1, 1, 4, 7]),
    );
    context.save();
    context.beginPath();
    context.rect(left, top, width, height);
    context.clip();
    context.imageSmoothingQuality = 'low';
    context.drawImage(image, left, top, width, height);
    const largest = Math.min(width, height) * random.pick([0.05, 0.2, 0.35]);
    for (let count = random.pick([0, 5, 14]); count > 0; count--) {
      const [x, y] = [random.uniform(left, right), random.uniform(top, bottom)];
      const [across, down] = repeat(2, () => largest * random.uniform(0.2, 1));
      context.globalAlpha = random.uniform(0.3, 0.85);
      context.fillStyle = hsl(random.uniform(0, 360), coloured ? 30 : 0, random.uniform(5, 90));
      context.beginPath();
      if (random.chance(0.3)) context.rect(x, y, across, 2 * down);
      else context.ellipse(x, y, across, down, random.uniform(0, Math.PI), 0, 2 * Math.PI);
      context.fill();
    }
    context.restore();
  });
};

/** Strips of a blot, with bands in lanes. */
export const gel: Panel = (sheet, [left, top, right, bottom], { label }) => {
  const { random } = sheet;
  const { size } = label;
  const end = right - 4.5 * size;
  const lanes = Math.max(
    2,
    Math.min(between(random, 4, 10), Math.floor((end - left) / (1.6 * size))),
  );
  const lane = (end - left) / lanes;
  const strips = Math.max(1, Math.floor((bottom - top - 1.5 * size) / random.uniform(18, 40)));
  const pitch = (bottom - top - 1.5 * size) / strips;
  const dark = random.chance(0.25);
  for (let index = 0; index < lanes; index++) {
    setLine(
      sheet,
      fitting(String(index + 1), label, lane),
      left + index * lane,
      top + size,
      lane,
      'centre',
    );
  }
  for (let strip = 0; strip < strips; strip++) {
    const y = top + 1.5 * size + (strip + 0.5) * pitch;
    sheet.fill(
      [left, y - 0.42 * pitch, end, y + 0.42 * pitch],
      grey(dark ? 20 : random.uniform(170, 230)),
    );
    setLine(sheet, fitting(acronym(random), label, 4 * size), end + 0.4 * size, y + 0.3 * size);
    sheet.shape([left, y - 0.2 * pitch, end, y + 0.2 * pitch], (context) => {
      for (let index = 0; index < lanes; index++) {
        context.fillStyle = grey(dark ? random.uniform(60, 255) : random.uniform(0, 160));
        context.beginPath();
        context.ellipse(
          left + (index + 0.5) * lane,
          y,
          0.4 * lane,
          pitch * random.uniform(0.04, 0.18),
          0,
          0,
          2 * Math.PI,
        );
        context.fill();
      }
    });
  }
};
