import { truncateSync, writeFileSync } from 'node:fs';
import { crc32 } from 'node:zlib';
import { encode as encodeBmp } from 'bmp-ts';
import fc from 'fast-check';
import sharp from 'sharp';
import { describe, expect, test } from 'vitest';
import { jpegResolution, pngResolution } from '../../src/documents/image/resolution.js';
import { openDocument } from '../../src/documents/open.js';
import { toGrey, toSharp, turnRaster } from '../../src/documents/raster.js';
import { InputError } from '../../src/system/errors.js';
import { scratchFolder } from '../scratch.js';

const scratch = scratchFolder();
const seeded = { seed: 1, numRuns: 60 };
const EXACT = { longSide: 1, exact: true };

const raw = (width, height, channels, values) =>
  sharp(Uint8Array.from(values), { raw: { width, height, channels } });
const noise = (count) =>
  Uint8Array.from({ length: count }, (_, at) => (at * at * 31 + at * 7) % 251);
const firstPage = async (bytes) => (await openDocument(bytes)).page(1);
const pixelsOf = async (bytes) => [...(await (await firstPage(bytes)).render(EXACT)).data];

async function readAll(bytes, options = EXACT) {
  const document = await openDocument(bytes);
  const rasters = [];
  for (let number = 1; number <= document.pageCount; number++) {
    rasters.push(await (await document.page(number)).render(options));
  }
  return rasters;
}

/** An uncompressed grey TIFF, each page's directory followed by its pixels. */
function tiffOf(pages, littleEndian = true) {
  const view = new DataView(new ArrayBuffer(1 << 16));
  new Uint8Array(view.buffer).set(Buffer.from(littleEndian ? 'II*\0' : 'MM\0*'));
  let link = 4;
  let at = 8;
  for (const {
    width,
    height,
    data = noise(width * height),
    dpi = [200, 200],
    tags = {},
  } of pages) {
    view.setUint32(link, at, littleEndian);
    const extras = at + 200;
    const longs = {
      256: width,
      257: height,
      258: 8,
      259: 1,
      262: 1,
      273: extras + 16,
      279: data.length,
    };
    const entries = Object.entries({ ...longs, 282: extras, 283: extras + 8, ...tags });
    view.setUint16(at, entries.length, littleEndian);
    link = at + 2;
    for (const [tag, value] of entries) {
      view.setUint16(link, Number(tag), littleEndian);
      view.setUint16(link + 2, tag === '282' || tag === '283' ? 5 : 4, littleEndian);
      view.setUint32(link + 4, 1, littleEndian);
      view.setUint32(link + 8, value, littleEndian);
      link += 12;
    }
    [dpi[0], 1, dpi[1], 1].forEach((value, index) =>
      view.setUint32(extras + 4 * index, value, littleEndian),
    );
    new Uint8Array(view.buffer).set(data, extras + 16);
    at = extras + 16 + data.length;
  }
  return Buffer.from(view.buffer, 0, at);
}

describe('pixels', () => {
  test('come back as stored, whatever the file is called', async () => {
    writeFileSync(
      scratch('really-png.pdf'),
      await raw(2, 1, 3, [1, 2, 3, 4, 5, 6]).png().toBuffer(),
    );
    const page = await firstPage(scratch('really-png.pdf'));
    expect(page).toMatchObject({ number: 1, width: 2, height: 1, unit: 'px' });
    expect([...(await page.render(EXACT)).data]).toEqual([1, 2, 3, 4, 5, 6]);
    expect([await page.textLayer(), await page.textTurns()]).toEqual([undefined, undefined]);
  });

  test('take one channel when they are all grey', async () => {
    expect(await pixelsOf(await raw(2, 1, 3, [9, 9, 9, 70, 70, 70]).png().toBuffer())).toEqual([
      9, 70,
    ]);
  });

  test('are white where transparent', async () => {
    const png = await raw(2, 1, 4, [0, 0, 0, 0, 200, 0, 0, 255]).png().toBuffer();
    expect(await pixelsOf(png)).toEqual([255, 255, 255, 200, 0, 0]);
  });

  test('keep the high byte of 16', async () => {
    const png = await raw(3, 1, 1, [0, 100, 255]).toColourspace('grey16').png().toBuffer();
    expect(await pixelsOf(png)).toEqual([0, 100, 255]);
  });

  test('ignore a colour profile', async () => {
    const png = await raw(1, 1, 3, [255, 0, 0]).withIccProfile('p3').png().toBuffer();
    const stored = await sharp(png, { ignoreIcc: true }).raw().toBuffer();
    expect(stored[0]).toBeLessThan(250);
    expect(await pixelsOf(png)).toEqual([...stored]);
  });

  test('of a BMP are read in RGB order', async () => {
    const { data } = encodeBmp({
      width: 1,
      height: 1,
      bitPP: 24,
      data: Buffer.from([0, 30, 20, 10]),
    });
    expect(await pixelsOf(data)).toEqual([10, 20, 30]);
  });

  test('are shrunk to the long side, and never enlarged', async () => {
    const page = await firstPage(await raw(400, 200, 1, noise(80_000)).jpeg().toBuffer());
    expect(await page.render({ longSide: 50 })).toMatchObject({
      width: 50,
      height: 25,
      channels: 1,
    });
    expect(await page.render({ longSide: 900 })).toMatchObject({ width: 400, height: 200 });
  });

  test('turn clockwise, and lose their colour as in Pillow', async () => {
    const grey = { width: 3, height: 2, channels: 1, data: Uint8Array.of(1, 2, 3, 4, 5, 6) };
    expect([...(await turnRaster(grey, 1)).data]).toEqual([4, 1, 5, 2, 6, 3]);
    expect(await toSharp(grey).raw().toBuffer()).toHaveLength(6);
    const data = Uint8Array.of(255, 0, 0, 0, 255, 0, 0, 0, 255);
    expect([...toGrey({ width: 3, height: 1, channels: 3, data }).data]).toEqual([76, 150, 29]);
  });
});

describe('the frame', () => {
  test('follows EXIF orientation', async () => {
    const png = await raw(3, 2, 1, [1, 2, 3, 4, 5, 6])
      .withMetadata({ orientation: 6 })
      .png()
      .toBuffer();
    expect(await firstPage(png)).toMatchObject({ width: 2, height: 3 });
    expect(await pixelsOf(png)).toEqual([4, 1, 5, 2, 6, 3]);
  });

  test('of a fax has square pixels, also when it is stored sideways', async () => {
    const fax = { width: 20, height: 10, dpi: [200, 100] };
    const tiff = tiffOf([fax, { ...fax, height: 15, tags: { 274: 6 } }]);
    expect(await firstPage(tiff)).toMatchObject({ width: 20, height: 20, dpi: 200 });
    expect(await readAll(tiff)).toMatchObject([
      { width: 20, height: 20 },
      { width: 30, height: 20 },
    ]);
  });

  test.each(['png', 'jpeg'])("has a %s scanner's dpi, not a screen's", async (format) => {
    const dpiOf = async (density) =>
      (
        await firstPage(
          await raw(1, 1, 1, [0]).withMetadata({ density }).toFormat(format).toBuffer(),
        )
      ).dpi;
    expect([await dpiOf(300), await dpiOf(72)]).toEqual([300, undefined]);
  });
});

describe('a TIFF', () => {
  const side = fc.integer({ min: 1, max: 12 });
  const pageLists = fc.array(fc.record({ width: side, height: side }), {
    minLength: 1,
    maxLength: 4,
  });

  test('gives every page its own size and pixels, in either byte order', async () => {
    await fc.assert(
      fc.asyncProperty(pageLists, fc.boolean(), async (pages, littleEndian) => {
        const rasters = await readAll(tiffOf(pages, littleEndian));
        expect(rasters.map(({ width, data }) => [width, [...data]])).toEqual(
          pages.map(({ width, height }) => [width, [...noise(width * height)]]),
        );
      }),
      seeded,
    );
  });

  test('may be tiled, compressed and a BigTIFF', async () => {
    const options = {
      bigtiff: true,
      tile: true,
      tileWidth: 16,
      tileHeight: 16,
      compression: 'lzw',
    };
    expect(await pixelsOf(await raw(40, 30, 3, noise(3600)).tiff(options).toBuffer())).toEqual([
      ...noise(3600),
    ]);
  });

  test('does not count a thumbnail as a page', async () => {
    const tiff = tiffOf([
      { width: 2, height: 2, tags: { 254: 1 } },
      { width: 8, height: 8 },
    ]);
    expect(await readAll(tiff)).toMatchObject([{ width: 8 }]);
  });

  test('that is cut off keeps its whole pages and reports the rest', async () => {
    const page = { width: 8, height: 8 };
    const document = await openDocument(tiffOf([page, page, page]).subarray(0, 450));
    expect(document.pageCount).toBe(3);
    expect((await (await document.page(1)).render(EXACT)).data).toHaveLength(64);
    await expect(document.page(2)).rejects.toThrow(/cut off/);
    await expect(document.page(3)).rejects.toThrow(/cut off/);
  });

  test('with any bytes changed is read or refused in one line', async () => {
    const edits = fc.array(fc.tuple(fc.integer({ min: 4, max: 125 }), fc.nat(255)), {
      maxLength: 3,
    });
    await fc.assert(
      fc.asyncProperty(edits, async (changes) => {
        const tiff = tiffOf([
          { width: 8, height: 8 },
          { width: 4, height: 4 },
        ]);
        for (const [at, value] of changes) tiff[at] = value;
        await readAll(tiff, { longSide: 8 }).catch((error) => {
          expect(error).toBeInstanceOf(InputError);
          expect(error.message).not.toContain('\n');
        });
      }),
      { seed: 1, numRuns: 300 },
    );
  });
});

describe('bad input', () => {
  test.each([
    ['', /is empty/],
    ['Dear reader', /not a PDF or an image/],
    ['\0\0\0\x18ftypheic\0\0\0\0mif1heic', /HEIC.*convert it to JPEG/],
    ['\x1f\x8b\x08\0\0\0\0\0\0\0', /content is GZ/],
  ])('%j is refused with its cause', async (contents, cause) => {
    await expect(openDocument(Buffer.from(contents, 'latin1'))).rejects.toThrow(cause);
  });

  test('a missing file, a folder and a missing page are told apart', async () => {
    await expect(openDocument(scratch('gone.png'))).rejects.toThrow(
      new InputError('no such file or folder'),
    );
    await expect(openDocument(scratch())).rejects.toThrow(/a folder/);
    const document = await openDocument(tiffOf([{ width: 1, height: 1 }]));
    await expect(document.page(2)).rejects.toThrow('there is no page 2: the last page is 1');
  });

  test.each(['png', 'jpeg', 'webp', 'tiff', 'gif'])('a cut-off %s is an error', async (format) => {
    const bytes = await raw(200, 200, 3, noise(120_000)).toFormat(format).toBuffer();
    for (const options of [EXACT, { longSide: 20 }]) {
      await expect(readAll(bytes.subarray(0, bytes.length * 0.8), options)).rejects.toThrow(
        /cut off/,
      );
    }
  });

  test('a JPEG that lost its middle is an error, and one with stray bytes is not', async () => {
    const jpeg = await raw(200, 200, 3, noise(120_000)).jpeg().toBuffer();
    const holed = Buffer.concat([jpeg.subarray(0, jpeg.length / 2), jpeg.subarray(-2)]);
    await expect(readAll(holed)).rejects.toThrow(/cut off/);
    const scan = jpeg.indexOf(Buffer.of(0xff, 0xda));
    const padded = Buffer.concat([jpeg.subarray(0, scan), Buffer.of(1, 2, 3), jpeg.subarray(scan)]);
    expect(await pixelsOf(padded)).toEqual(await pixelsOf(jpeg));
  });

  test('too many pixels are refused from the header alone', async () => {
    const png = await raw(1, 1, 1, [0]).png().toBuffer();
    png.writeUInt32BE(60_000, 16);
    png.writeUInt32BE(60_000, 20);
    png.writeUInt32BE(crc32(png.subarray(12, 29)), 29);
    await expect(firstPage(png)).rejects.toThrow(/60000 x 60000 pixels is over the limit/);
    const tiff = tiffOf([{ width: 90_000, height: 90_000, data: [0] }]);
    await expect(firstPage(tiff)).rejects.toThrow(/over the limit of 250 megapixels/);
  });

  test('too many bytes are refused unread', async () => {
    writeFileSync(scratch('sparse.pdf'), '%PDF-1.4');
    truncateSync(scratch('sparse.pdf'), 2_100_000_000);
    await expect(openDocument(scratch('sparse.pdf'))).rejects.toThrow(/2,100 MB, over the limit/);
  });

  test('no header makes the resolution readers throw', () => {
    const starts = fc.constantFrom('12345678\0\0\0\x09pHYs', '123456JFIF\0', '12345678\0\0\0\0');
    fc.assert(
      fc.property(starts, fc.uint8Array({ maxLength: 30 }), (start, rest) => {
        const bytes = Buffer.concat([Buffer.from(start), rest]);
        expect(pngResolution(bytes)?.x ?? jpegResolution(bytes)?.x ?? 0).toBeGreaterThanOrEqual(0);
      }),
      seeded,
    );
  });
});
