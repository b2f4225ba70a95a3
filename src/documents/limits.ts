import type { Size } from '../geometry/box.js';
import { InputError } from '../system/errors.js';

/** What the reader refuses, or for `renderedPixels` scales down. docs/inputs.md explains each. */
export const LIMITS = {
  fileBytes: 2_000_000_000,
  /** An image file, or one page of a TIFF, is held in memory whole. */
  imageBytes: 800_000_000,
  pages: 50_000,
  imagePixels: 250_000_000,
  renderedPixels: 64_000_000,
  secondsPerPdfPage: 60,
} as const;

const count = (value: number): string => Math.ceil(value).toLocaleString('en-US');

export function checkBytes(bytes: number, limit: number, qualifier = ''): void {
  if (bytes <= limit) return;
  throw new InputError(
    `it holds ${qualifier}${count(bytes / 1e6)} MB, over the limit of ${count(limit / 1e6)} MB: split it or compress it`,
  );
}

export function checkPageCount(pages: number): void {
  if (pages <= LIMITS.pages) return;
  throw new InputError(`it has more than the limit of ${count(LIMITS.pages)} pages: split it`);
}

export function checkPixels({ width, height }: Size): void {
  if (width * height <= LIMITS.imagePixels) return;
  throw new InputError(
    `an image of ${width} x ${height} pixels is over the limit of ${LIMITS.imagePixels / 1e6} megapixels: scale it down`,
  );
}

export function checkPageNumber(number: number, pageCount: number): void {
  if (Number.isInteger(number) && number >= 1 && number <= pageCount) return;
  throw new InputError(`there is no page ${number}: the last page is ${pageCount}`);
}
