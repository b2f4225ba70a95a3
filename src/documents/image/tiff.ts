// libvips walks every directory of a TIFF to open any page of it, which is quadratic in pages and
// needs the whole file intact. So each page is lifted into a small TIFF of its own.
import { InputError } from '../../system/errors.js';
import { checkBytes, checkPageCount, checkPixels, LIMITS } from '../limits.js';
import type { Source } from '../source.js';
import { encodedPicture } from './encoded.js';
import { damagedImage, type Picture, type Resolution } from './picture.js';
import { type Directory, TiffFile } from './tiff-directory.js';

const TAGS = {
  subfileType: 254,
  width: 256,
  height: 257,
  bitsPerSample: 258,
  compression: 259,
  photometric: 262,
  fillOrder: 266,
  stripOffsets: 273,
  orientation: 274,
  samplesPerPixel: 277,
  rowsPerStrip: 278,
  stripLengths: 279,
  xResolution: 282,
  yResolution: 283,
  planarConfiguration: 284,
  group3Options: 292,
  group4Options: 293,
  resolutionUnit: 296,
  predictor: 317,
  colourMap: 320,
  tileWidth: 322,
  tileHeight: 323,
  tileOffsets: 324,
  tileLengths: 325,
  inkSet: 332,
  extraSamples: 338,
  sampleFormat: 339,
  jpegTables: 347,
  lumaCoefficients: 529,
  chromaSubsampling: 530,
  chromaPositioning: 531,
  referenceBlackWhite: 532,
} as const;
const NEEDED = new Set<number>(Object.values(TAGS));

const THUMBNAIL_OR_MASK = 0b101;
const UNSUPPORTED_COMPRESSIONS: Record<number, string> = {
  6: 'old-style JPEG',
  34661: 'JBIG',
  34712: 'JPEG 2000',
  34925: 'LZMA',
  50000: 'Zstandard',
};

/** A reader for each page. Where the chain of pages breaks, one last page fails and says so. */
export async function openTiff(source: Source): Promise<(() => Promise<Picture>)[]> {
  const file = await TiffFile.open(source);
  const pages: (() => Promise<Picture>)[] = [];
  const previews: typeof pages = [];
  try {
    for await (const directory of file.directories()) {
      const subfile = directory.get(TAGS.subfileType);
      const [kind = 0] = file.numbers(subfile && (await file.load(subfile)));
      (kind & THUMBNAIL_OR_MASK ? previews : pages).push(() => readPage(file, directory));
    }
  } catch (error) {
    if (pages.length === 0 || !(error instanceof InputError)) throw error;
    pages.push(() => Promise.reject(error));
    checkPageCount(pages.length + previews.length);
  }
  if (pages.length + previews.length === 0) throw damagedImage('tiff', 'it has no pages');
  return pages.length > 0 ? pages : previews;
}

async function readPage(file: TiffFile, directory: Directory): Promise<Picture> {
  const fields: Directory = new Map();
  for (const [tag, field] of directory) {
    if (NEEDED.has(tag)) fields.set(tag, await file.load(field));
  }
  const values = (tag: number): number[] => file.numbers(fields.get(tag));
  checkPixels({ width: values(TAGS.width)[0] ?? 0, height: values(TAGS.height)[0] ?? 0 });
  const compression = UNSUPPORTED_COMPRESSIONS[values(TAGS.compression)[0]];
  if (compression) {
    throw new InputError(
      `${compression} compression in a TIFF is not supported: convert it with "tiffcp -c lzw in.tif out.tif"`,
    );
  }
  const [offsetsTag, lengthsTag] = fields.has(TAGS.tileOffsets)
    ? [TAGS.tileOffsets, TAGS.tileLengths]
    : [TAGS.stripOffsets, TAGS.stripLengths];
  const chunks = await readChunks(file, values(offsetsTag), values(lengthsTag));
  return encodedPicture(file.write(fields, offsetsTag, chunks), 'tiff', resolutionOf(values));
}

/** Strips or tiles. They nearly always lie together, and then take one read. */
async function readChunks(file: TiffFile, offsets: number[], lengths: number[]): Promise<Buffer[]> {
  if (offsets.length === 0 || offsets.length !== lengths.length) {
    throw damagedImage('tiff', 'a page does not say where its pixels are');
  }
  const total = lengths.reduce((sum, length) => sum + length, 0);
  const start = offsets.reduce((least, offset) => Math.min(least, offset));
  const end = offsets.reduce((last, offset, index) => Math.max(last, offset + lengths[index]), 0);
  checkBytes(total, LIMITS.imageBytes);
  if (end - start > 2 * total) {
    return Promise.all(offsets.map((offset, index) => file.read(offset, lengths[index])));
  }
  const span = await file.read(start, end - start);
  return offsets.map((offset, index) => span.subarray(offset - start).subarray(0, lengths[index]));
}

function resolutionOf(values: (tag: number) => number[]): Resolution {
  const [x = 0] = values(TAGS.xResolution);
  const [y = x] = values(TAGS.yResolution);
  const [unit] = values(TAGS.resolutionUnit);
  const scale = unit === 3 ? 2.54 : 1;
  return { x: x * scale, y: y * scale, ratioOnly: unit === 1 };
}
