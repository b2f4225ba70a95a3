import { fitSize } from '../../geometry/box.js';
import type { Format } from '../format.js';
import { checkBytes, checkPageNumber, LIMITS } from '../limits.js';
import type { Document, Page } from '../page.js';
import { turnRaster } from '../raster.js';
import type { Source } from '../source.js';
import { encodedPicture } from './encoded.js';
import { frameOf, type Picture } from './picture.js';
import { jpegResolution, pngResolution } from './resolution.js';
import { openTiff } from './tiff.js';

type ImageFormat = Exclude<Format, 'pdf' | 'heic'>;

export async function openImage(source: Source, format: ImageFormat): Promise<Document> {
  if (format === 'tiff') {
    const pictures = await openTiff(source);
    return documentOf(pictures, source);
  }
  checkBytes(source.size, LIMITS.imageBytes);
  const bytes = await source.read(0, source.size);
  const [picture] = await Promise.all([readPicture(bytes, format), source.close()]);
  return documentOf([() => picture], source);
}

async function readPicture(bytes: Buffer, format: ImageFormat): Promise<Picture> {
  switch (format) {
    case 'bmp':
      return (await import('./bmp.js')).bmpPicture(bytes);
    case 'png':
      return encodedPicture(bytes, format, pngResolution(bytes));
    case 'jpeg':
      return encodedPicture(bytes, format, jpegResolution(bytes));
    default:
      return encodedPicture(bytes, format);
  }
}

function documentOf(pictures: (() => Picture | Promise<Picture>)[], source: Source): Document {
  return {
    pageCount: pictures.length,
    async page(number) {
      checkPageNumber(number, pictures.length);
      return pageOf(await pictures[number - 1](), number);
    },
    close: () => source.close(),
  };
}

function pageOf(picture: Picture, number: number): Page {
  const frame = frameOf(picture);
  const { width, height } = frame;
  return {
    number,
    unit: 'px',
    ...frame,
    async render({ longSide, exact, turns = 0 }) {
      const shrinks = !exact && longSide < Math.max(width, height);
      const size = shrinks ? fitSize(frame, longSide) : { width, height };
      return turnRaster(await picture.decode(size), turns);
    },
    textLayer: () => Promise.resolve(undefined),
    textTurns: () => Promise.resolve(undefined),
  };
}
