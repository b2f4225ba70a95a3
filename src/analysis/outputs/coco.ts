import { relative, resolve, sep } from 'node:path';
import { areaOf, fitSize, scaleBox, type Size } from '../../geometry/box.js';
import type { AnalyzedPage, Region } from '../result.js';
import { roundedLength } from '../rounding.js';
import { failureOf, MARK, type Piece, type Writer, type WriterOptions } from './writer.js';

/** A PDF's pages are drawn at 144 dpi, up to this many pixels on the longer side. */
const LONGEST_SIDE = 4000;

/** What every labelling program opens as it is. */
function isPlainImage(source: string, { unit, number }: AnalyzedPage): boolean {
  return unit === 'px' && number === 1 && /\.(png|jpe?g)$/i.test(source);
}

function pictureSizeOf(page: AnalyzedPage): Size {
  const side = Math.max(page.width, page.height);
  return fitSize(page, page.unit === 'px' ? side : Math.min(Math.round(2 * side), LONGEST_SIDE));
}

function shapeOf({ box, polygons = [] }: Region, page: Size, size: Size): object {
  const [x1, y1, x2, y2] = scaleBox(box, page, size);
  const scales = [size.width / page.width, size.height / page.height];
  return {
    bbox: [x1, y1, x2 - x1, y2 - y1].map(roundedLength),
    area: roundedLength((x2 - x1) * (y2 - y1)),
    segmentation: polygons.map((corners) =>
      corners.flat().map((value, at) => roundedLength(value * scales[at % 2])),
    ),
  };
}

/** Annotations come first, so that only a line for each page is held until the end. */
export function cocoWriter({ folder, cwd }: WriterOptions = {}): Writer {
  const images: object[] = [];
  const errors: string[] = [];
  const categories = new Map<string, number>();
  let annotations = 0;

  const annotate = (source: string, page: AnalyzedPage, size: Size, picture?: string): string => {
    const located = cwd === undefined ? source : resolve(cwd, source);
    const path = folder === undefined ? located : relative(folder, source);
    const isWhole = picture !== undefined || isPlainImage(source, page);
    const id = images.push({
      id: images.length + 1,
      file_name: picture ?? path.replaceAll(sep, '/'),
      width: size.width,
      height: size.height,
      ...(!isWhole && { page: page.number }),
    });
    // A region with a score of 0 only holds the words that the detector left over.
    const found = (page.regions ?? []).filter(({ score, box }) => score > 0 && areaOf(box) > 0);
    const lines = found.map((region) => {
      const { label, score } = region;
      if (!categories.has(label)) categories.set(label, categories.size + 1);
      const ids = { id: ++annotations, image_id: id, category_id: categories.get(label) };
      const annotation = { ...ids, ...shapeOf(region, page, size), iscrowd: 0, score };
      return `${annotations > 1 ? ',' : ''}\n${JSON.stringify(annotation)}`;
    });
    return lines.join('');
  };

  return {
    start: `{"info":{"description":"${MARK}"},\n"annotations":[`,
    write(item): Piece[] {
      const { source, page } = item;
      // Listed as an image, a failed page would be taught as one with nothing on it.
      if (!page || page.error !== undefined) {
        errors.push(failureOf(item) as string);
        return [];
      }
      if (folder === undefined || isPlainImage(source, page)) return [annotate(source, page, page)];
      const size = pictureSizeOf(page);
      const textWith = (picture?: string): string => annotate(source, page, size, picture);
      return [{ source, page: page.number, subject: { kind: 'page', size }, textWith }];
    },
    end() {
      const named = [...categories].map(([name, id]) => ({ id, name }));
      const lists = Object.entries({ images, categories: named, errors }).map(
        ([name, list]) => `,\n"${name}":${JSON.stringify(list)}`,
      );
      return `\n]${lists.join('')}}\n`;
    },
  };
}
