import { createCanvas, loadImage } from '@napi-rs/canvas';
import sharp, { type Sharp } from 'sharp';
import { cssFont } from '../../datasets/synth/fonts.js';
import type { Raster } from '../../documents/page.js';
import { toSharp } from '../../documents/raster.js';
import { LIKELY, type Finding } from './findings.js';

const TAG_HEIGHT = 13;
/** With more boxes than this, their tags would hide the page. */
const MOST_TAGS = 80;

/** A page with what was likely found on it, in the raster's own pixels. */
export async function drawFindings(
  raster: Raster,
  found: readonly Finding[],
  labels: readonly string[],
): Promise<Sharp> {
  const canvas = createCanvas(raster.width, raster.height);
  const pen = canvas.getContext('2d');
  pen.drawImage(
    await loadImage(await toSharp(raster).png({ compressionLevel: 0 }).toBuffer()),
    0,
    0,
  );
  pen.font = cssFont({ family: 'arimo', size: TAG_HEIGHT - 2, colour: 'white' });
  const likely = found.filter(({ score }) => score >= LIKELY);
  for (const { label, score, box, polygons = [] } of likely) {
    const [x1, y1, x2, y2] = box;
    // The golden angle keeps any number of hues apart.
    pen.strokeStyle =
      pen.fillStyle = `hsl(${(215 + 137.5 * labels.indexOf(label)) % 360}, 85%, 38%)`;
    pen.lineWidth = 1.5;
    pen.strokeRect(x1, y1, x2 - x1, y2 - y1);
    pen.globalAlpha = 0.15;
    for (const corners of polygons) {
      pen.beginPath();
      for (const [x, y] of corners) pen.lineTo(x, y);
      pen.fill();
    }
    pen.globalAlpha = 1;
    if (likely.length > MOST_TAGS) continue;
    const tag = `${label} ${score.toFixed(2)}`;
    const [width, top] = [pen.measureText(tag).width + 4, Math.max(0, y1 - TAG_HEIGHT)];
    pen.fillRect(x1, top, width, TAG_HEIGHT);
    pen.fillStyle = 'white';
    pen.fillText(tag, x1 + 2, top + TAG_HEIGHT - 3);
  }
  const raw = { width: raster.width, height: raster.height, channels: 4 } as const;
  return sharp(pen.getImageData(0, 0, raw.width, raw.height).data, { raw }).removeAlpha();
}
