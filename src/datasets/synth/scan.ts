// What copiers, scanners and fax machines do to a grey page. No box moves.
import type { Raster } from '../../documents/page.js';
import { fromSharp, toSharp } from '../../documents/raster.js';
import type { Box } from '../../geometry/box.js';
import { Random } from '../../tensor/random.js';
import { between } from './prose.js';

const NOISE_LENGTH = 1 << 16;
let noiseTile: Int8Array | undefined;

/** Normal noise with a deviation of 32, drawn once: a draw for each pixel would take too long. */
function noise(): Int8Array {
  const random = new Random('synth', 'noise');
  return (noiseTile ??= Int8Array.from({ length: NOISE_LENGTH }, () =>
    Math.max(-127, Math.min(127, random.normal(0, 32))),
  ));
}

function paint({ data, width, height }: Raster, [x1, y1, x2, y2]: Box, level: number): void {
  const left = Math.max(0, Math.round(x1));
  const right = Math.min(width, Math.round(x2));
  for (let y = Math.max(0, Math.round(y1)); y < Math.min(height, Math.round(y2)); y++) {
    if (right > left) data.fill(level, y * width + left, y * width + right);
  }
}

function addDirt(raster: Raster, random: Random, harsh: boolean): void {
  const { width, height } = raster;
  const unit = Math.max(width, height) / 1000;
  for (let count = random.logUniform(3, harsh ? 1500 : 250); count > 0; count--) {
    const [x, y] = [random.uniform(0, width), random.uniform(0, height)];
    const side = unit * random.pick([1, 1, 1, 1, 2, 2, 3]);
    paint(raster, [x, y, x + side, y + side * random.uniform(0.6, 1.3)], random.uniform(0, 110));
  }
  if (random.chance(0.12)) {
    const x = random.uniform(0, width);
    const level = random.pick([40, 120, 255]);
    for (let y = 0; y < height; y += 12)
      if (random.chance(0.75)) paint(raster, [x, y, x + 1, y + 12], level);
  }
  if (random.chance(0.07)) {
    const radius = unit * random.uniform(7, 11);
    for (const share of random.pick([
      [0.15, 0.5, 0.85],
      [0.37, 0.63],
    ])) {
      for (let dy = -radius; dy < radius; dy++) {
        const reach = Math.sqrt(radius * radius - dy * dy);
        paint(
          raster,
          [22 * unit - reach, share * height + dy, 22 * unit + reach, share * height + dy + 1],
          15,
        );
      }
    }
  }
  if (random.chance(0.2)) {
    const [start, end] = [unit * random.uniform(0, 14), unit * random.uniform(0, 14)];
    const onLeft = random.chance(0.5);
    for (let y = 0; y < height; y++) {
      const depth = start + ((end - start) * y) / height + random.uniform();
      paint(raster, onLeft ? [0, y, depth, y + 1] : [width - depth, y, width, y + 1], 10);
    }
    if (random.chance(0.5)) paint(raster, [0, height - start, width, height], 10);
  }
}

/** The output level for each input level. A midpoint above the middle thickens the ink. */
function toneCurve(random: Random, twoLevel: boolean, blurred: boolean): Uint8Array {
  // Blur pales thin strokes, which a low midpoint would then wipe out.
  // One above 200 would blacken tints, with the text on them.
  const midpoint = random.uniform(twoLevel ? 165 : 140, 180) + (blurred ? 20 : 0);
  const softness = twoLevel ? 1e-3 : random.uniform(18, 60);
  const paper = twoLevel || random.chance(0.8) ? 255 : random.uniform(222, 250);
  const ink = twoLevel || random.chance(0.7) ? 0 : random.uniform(10, 70);
  const step = (level: number): number => 1 / (1 + Math.exp((midpoint - level) / softness));
  return Uint8Array.from(
    { length: 256 },
    (_, level) => ink + ((paper - ink) * (step(level) - step(0))) / (step(255) - step(0)),
  );
}

/** `harsh` is for faxes and copies of copies. The pixels of `clean` are overwritten. */
export async function scan(clean: Raster, random: Random, harsh: boolean): Promise<Raster> {
  const { width, height } = clean;
  const unit = Math.max(width, height) / 1000;
  addDirt(clean, random, harsh);
  const twoLevel = random.chance(harsh ? 0.3 : 0.12);
  const sigma = Math.max(0.3, unit * random.uniform(0.45, twoLevel ? 0.62 : 0.75));
  const blurred = random.chance(0.5);
  const raster = blurred
    ? await fromSharp(toSharp(clean).blur({ sigma, minAmplitude: 0.05 }))
    : clean;

  const curve = toneCurve(random, twoLevel, blurred);
  const tile = noise();
  // In 256ths of the tile. Ink is rougher than paper, as toner takes unevenly.
  const paperNoise = random.pick([0, 0, between(random, 10, 50)]);
  const inkNoise = between(random, 20, harsh ? 230 : 130);
  const shadow = !twoLevel && random.chance(0.15) ? random.uniform(25, 90) : 0;
  const gutter = random.pick([0, width]);
  const shade = Int16Array.from(
    { length: width },
    (_, x) => shadow * Math.exp((-14 * Math.abs(x - gutter)) / width),
  );
  const { data } = raster;
  for (let y = 0, at = 0; y < height; y++) {
    const offset = random.integer(NOISE_LENGTH);
    for (let x = 0; x < width; x++, at++) {
      const grain =
        tile[(offset + x) & (NOISE_LENGTH - 1)] * (data[at] > 240 ? paperNoise : inkNoise);
      const level = data[at] - shade[x] + (grain >> 8);
      data[at] = curve[level < 0 ? 0 : level > 255 ? 255 : level];
    }
  }
  return raster;
}
