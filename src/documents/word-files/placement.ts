import { type Box, clipBox, scaleBox, type Size } from '../../geometry/box.js';
import { InputError } from '../../system/errors.js';
import type { PageFrame, Word } from '../page.js';
import type { ListedPage } from './listing.js';

/** Rounding and a fax's 204 by 196 dpi stay within this. Letter and A4 differ by 9%. */
const SHAPE_TOLERANCE = 0.05;
/** With a larger share of the words off the page, the coordinates are another picture's. */
const MAX_SHARE_OUTSIDE = 0.1;

type Frame = PageFrame & { dpi?: number };

/** Brings listed words into the page's frame, in their order. Words without text are dropped. */
export function placeWords(listed: ListedPage, page: Frame): Word[] {
  const extent = extentOf(listed, page);
  const words = listed.words
    .map(({ text, box }) => ({ text: text.trim().normalize(), box: scaleBox(box, extent, page) }))
    .filter(({ text }) => text !== '');
  const outside = words.filter(({ box }) => isOutside(box, page)).length;
  if (outside > Math.max(1, MAX_SHARE_OUTSIDE * words.length)) {
    throw new InputError(
      `${outside} of its ${words.length} words lie outside page ${page.number}, which is ${spell(page)} ${page.unit}: give the picture that they were read from`,
    );
  }
  return words.map(({ text, box }) => ({ text, box: clipBox(box, page) }));
}

/** The whole page, in the file's coordinates. */
function extentOf({ size, unitsPerInch }: ListedPage, page: Frame): Size {
  if (size === 'fractions') return { width: 1, height: 1 };
  if (size) return checkShape(size, page);
  if (!unitsPerInch) return page;
  const pagePerInch = page.unit === 'pt' ? 72 : page.dpi;
  if (!pagePerInch) {
    throw new InputError(
      `it states no size for page ${page.number}, and the image no resolution: add the page's WIDTH and HEIGHT`,
    );
  }
  const scale = unitsPerInch / pagePerInch;
  return { width: page.width * scale, height: page.height * scale };
}

function checkShape(size: Size, page: Frame): Size {
  const near = (ratio: number): boolean => Math.abs(Math.log(ratio)) <= SHAPE_TOLERANCE;
  const stretch = page.height / size.height / (page.width / size.width);
  // OCR engines see a standard fax as it is stored, with rows twice as tall as its columns are wide.
  const isFax = page.unit === 'px' && size.width === page.width && near(stretch / 2);
  if (near(stretch) || isFax) return size;
  const advice = near(page.width / size.height / (page.height / size.width))
    ? 'one is turned, so run the OCR on the page as a viewer shows it'
    : 'give the words of this document';
  throw new InputError(
    `its page ${page.number} is ${spell(size)}, another shape than the document's ${spell(page)} ${page.unit}: ${advice}`,
  );
}

function isOutside([x1, y1, x2, y2]: Box, { width, height }: Size): boolean {
  return x1 > width || y1 > height || x2 < 0 || y2 < 0;
}

function spell({ width, height }: Size): string {
  return [width, height].map((side) => Number(side.toFixed(2))).join(' x ');
}
