// Draws the pictures that outputs ask for. It is loaded with the first of them.
import type { Sharp } from 'sharp';
import { heightOf, widthOf } from '../../documents/layout/measures.js';
import { openDocument } from '../../documents/open.js';
import type { Document, OpenOptions, Page, Raster } from '../../documents/page.js';
import { fromSharp, toSharp } from '../../documents/raster.js';
import { clipBox, scaleBox } from '../../geometry/box.js';
import type { AnalyzedPage } from '../result.js';
import { type Crop, MARK, type Picture } from './writer.js';

/** Pixels on a page's longer side: about 144 dpi for figures, and a screenful for boxes. */
const FIGURE_SIDE = 1600;
const BOXES_SIDE = 1400;
const LAYOUT_LABELS = ['text', 'title', 'list', 'table', 'figure'];

export interface Drawing {
  type: 'png' | 'jpeg';
  bytes: Buffer;
}

/** Keeps the latest document open, and its latest page drawn. */
export class Painter {
  private latest?: { file: string | Uint8Array; document: Document };
  private drawn?: { number: number; raster: Raster };

  constructor(private readonly options: OpenOptions) {}

  async draw(file: string | Uint8Array, { page: number, subject }: Picture): Promise<Drawing> {
    if (this.latest?.file !== file) await this.close();
    this.latest ??= { file, document: await openDocument(file, this.options) };
    const page = await this.latest.document.page(number);
    if (subject.kind === 'boxes') return encode(await withBoxes(page, subject.result), 'png');
    if (subject.kind === 'page') {
      const longSide = Math.max(subject.size.width, subject.size.height);
      return encode(toSharp(await page.render({ longSide })), 'png');
    }
    if (this.drawn?.number !== number)
      this.drawn = { number, raster: await page.render({ longSide: FIGURE_SIDE }) };
    return encode(await cut(this.drawn.raster, page, subject), 'jpeg');
  }

  async close(): Promise<void> {
    const document = this.latest?.document;
    this.latest = this.drawn = undefined;
    await document?.close();
  }
}

async function encode(image: Sharp, type: Drawing['type']): Promise<Drawing> {
  const noted = image.withExif({ IFD0: { ImageDescription: MARK } });
  const encoded = type === 'png' ? noted.png() : noted.jpeg({ quality: 85 });
  return { type, bytes: await encoded.toBuffer() };
}

async function cut(raster: Raster, page: Page, { box, turns, isLoose }: Crop): Promise<Sharp> {
  const [x1, y1, x2, y2] = clipBox(scaleBox(box, page, raster), raster);
  const left = Math.min(Math.floor(x1), raster.width - 1);
  const top = Math.min(Math.floor(y1), raster.height - 1);
  const [width, height] = [x2 - left, y2 - top].map((side) => Math.max(1, Math.ceil(side)));
  const part = toSharp(await fromSharp(toSharp(raster).extract({ left, top, width, height })));
  // libvips cannot trim less than three pixels.
  const trimmed = isLoose && Math.min(width, height) >= 3 ? part.trim({ lineArt: true }) : part;
  return toSharp(await fromSharp(trimmed)).rotate(90 * turns);
}

/** Regions and entities get a tag. Words and cells, which are many, get a thin outline. */
async function withBoxes(page: Page, result: AnalyzedPage): Promise<Sharp> {
  const { regions = [], entities = [], words = [] } = result;
  const { drawFindings } = await import('../../tasks/detect/pictures.js');
  const raster = await page.render({ longSide: BOXES_SIDE });
  const scale = raster.width / page.width;
  const outlines = [...words, ...regions.flatMap(({ cells = [] }) => cells)].map(
    ({ box }) => `M${box[0]} ${box[1]}h${widthOf(box)}v${heightOf(box)}h${-widthOf(box)}z`,
  );
  const overlay = `<svg width="${raster.width}" height="${raster.height}">
    <path d="${outlines.join('')}" transform="scale(${scale})"
      fill="none" stroke="#0088" stroke-width="${0.7 / scale}"/></svg>`;
  const outlined = toSharp(raster).composite([{ input: Buffer.from(overlay) }]);
  const found = [...regions, ...entities].map(({ label, score, box }) => ({
    label,
    score,
    box: scaleBox(box, page, raster),
  }));
  const labels = [...LAYOUT_LABELS, ...new Set(found.map(({ label }) => label).sort())];
  return drawFindings(await fromSharp(outlined.removeAlpha()), found, labels);
}
