// Paints a sheet.
import { createCanvas } from '@napi-rs/canvas';
import type { Raster } from '../../documents/page.js';
import type { Size } from '../../geometry/box.js';
import type { Matrix } from '../../geometry/matrix.js';
import { cssFont, type TextStyle } from './fonts.js';
import type { Sheet } from './sheet.js';

/** `view` maps the sheet's points to pixels. */
export function render(
  sheet: Sheet,
  { width, height }: Size,
  view: Matrix,
  channels: 1 | 3,
): Raster {
  const canvas = createCanvas(width, height);
  const context = canvas.getContext('2d');
  context.fillStyle = '#fff';
  context.fillRect(0, 0, width, height);
  context.setTransform(...view);
  for (const { box, colour } of sheet.backdrops) {
    context.fillStyle = colour;
    context.fillRect(box[0], box[1], box[2] - box[0], box[3] - box[1]);
  }

  let current: TextStyle | undefined;
  for (const mark of sheet.marks) {
    if ('paint' in mark) {
      mark.paint(context);
      current = undefined;
      continue;
    }
    const { text, style, x, y, angle } = mark;
    if (style !== current) {
      context.font = cssFont(style);
      context.fillStyle = style.colour;
      context.letterSpacing = `${((style.tracking ?? 0) * style.size).toFixed(3)}px`;
      current = style;
    }
    if (angle === 0) context.fillText(text, x, y);
    else {
      context.translate(x, y);
      context.rotate(angle);
      context.fillText(text, 0, 0);
      context.setTransform(...view);
    }
  }
  return { width, height, channels, data: withoutAlpha(canvas.data(), channels) };
}

function withoutAlpha(rgba: Uint8Array, channels: 1 | 3): Uint8Array {
  const data = new Uint8Array((rgba.length / 4) * channels);
  if (channels === 1) {
    for (let from = 0, to = 0; to < data.length; from += 4, to++) {
      data[to] = (77 * rgba[from] + 150 * rgba[from + 1] + 29 * rgba[from + 2]) >> 8;
    }
    return data;
  }
  for (let from = 0, to = 0; to < data.length; from += 4, to += 3) {
    data[to] = rgba[from];
    data[to + 1] = rgba[from + 1];
    data[to + 2] = rgba[from + 2];
  }
  return data;
}
