import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import fc from 'fast-check';
import {
  degrees,
  PDFDocument,
  PDFName,
  PDFString,
  rgb,
  setTextRenderingMode,
  StandardFonts,
} from 'pdf-lib';
import sharp from 'sharp';
import { describe, expect, onTestFinished, test } from 'vitest';
import { openDocument } from '../../src/documents/open.js';
import { iou, unionOf } from '../../src/geometry/box.js';
import { scratchFolder } from '../scratch.js';

const scratch = scratchFolder();
const SENTENCE = 'The quick brown fox jumps over the lazy dog again';

async function pdfOf(...drawPages) {
  const pdf = await PDFDocument.create();
  const font = await pdf.embedFont(StandardFonts.Helvetica);
  for (const draw of drawPages) {
    const page = pdf.addPage([600, 800]);
    const write = (text, x, y, options) =>
      page.drawText(text, { x, y, size: 12, font, ...options });
    await draw({ pdf, page, font, write });
  }
  return Buffer.from(await pdf.save({ useObjectStreams: false, updateFieldAppearances: false }));
}

async function open(source, options) {
  const document = await openDocument(source, options);
  onTestFinished(() => document.close());
  return document;
}

const pageOf = async (draw) => (await open(await pdfOf(draw))).page(1);
const textOf = async (page) => (await page.textLayer())?.map(({ text }) => text).join(' ');

/** The box around the dark pixels of a page drawn at one pixel a point. */
async function inkOf(page) {
  const { width, channels, data } = await page.render({
    longSide: Math.max(page.width, page.height),
  });
  const dots = [];
  for (let at = 0; at < data.length / channels; at++) {
    const [x, y] = [at % width, Math.floor(at / width)];
    if (data[at * channels] < 128) dots.push([x, y, x + 1, y + 1]);
  }
  return unionOf(dots);
}

function writeBody({ write }) {
  for (let line = 0; line < 20; line++) write(SENTENCE, 80, 700 - 20 * line);
}

async function drawScan({ pdf, page }, place = { x: 0, y: 0, width: 600, height: 800 }) {
  const { data, width, height } = await (await pageOf(writeBody)).render({ longSide: 1000 });
  const png = await sharp(data, { raw: { width, height, channels: 1 } })
    .png()
    .toBuffer();
  page.drawImage(await pdf.embedPng(png), place);
}

/** Gives Helvetica a character map that takes each printable ASCII code to `textFor(code)`. */
async function remap({ pdf, font }, textFor) {
  const hex = (text) => Buffer.from(text, 'utf16le').swap16().toString('hex');
  const codes = Array.from({ length: 94 }, (_, at) => at + 33);
  const pairs = codes.map((code) => `<${code.toString(16)}> <${hex(textFor(code))}>`).join('\n');
  const map = `begincmap 1 begincodespacerange <00> <ff> endcodespacerange 94 beginbfchar ${pairs} endbfchar endcmap`;
  await font.embed();
  pdf.context
    .lookup(font.ref)
    .set(PDFName.of('ToUnicode'), pdf.context.register(pdf.context.stream(map)));
}
const swapping = (table) => (code) => table[String.fromCharCode(code)] ?? String.fromCharCode(code);

describe('words', () => {
  test('have boxes in points from the top left', async () => {
    const page = await pageOf(({ write }) => write('Total: 9.00', 100, 700));
    expect(page).toMatchObject({ number: 1, width: 600, height: 800, unit: 'pt' });
    const [total, amount] = await page.textLayer();
    expect([total.text, amount.text]).toEqual(['Total:', '9.00']);
    expect(iou(total.box, [100, 89, 130, 102.5])).toBeGreaterThan(0.85);
  });

  test('lie on their ink and keep their order, for any rotation, origin and crop', async () => {
    const quarter = fc.nat(3);
    const offset = fc.integer({ min: -300, max: 300 });
    await fc.assert(
      fc.asyncProperty(quarter, quarter, offset, offset, async (pageTurns, textTurns, x, y) => {
        const page = await pageOf(({ page, write }) => {
          page.setMediaBox(x, y, 600, 800);
          page.setCropBox(x + 50, y + 100, 400, 500);
          page.setRotation(degrees(90 * pageTurns));
          const [cos, sin] = [
            [1, 0],
            [0, 1],
            [-1, 0],
            [0, -1],
          ][textTurns];
          ['Hop', 'Jig', 'Tap', 'Fly'].forEach((word, at) => {
            const [along, down] = [50 * (at % 2), 30 * (at >> 1)];
            const options = { size: 20, rotate: degrees(90 * textTurns) };
            write(
              word,
              x + 200 + along * cos + down * sin,
              y + 300 + along * sin - down * cos,
              options,
            );
          });
          write('cropped', x + 200, y + 20);
        });
        expect([page.width, page.height]).toEqual(pageTurns % 2 ? [500, 400] : [400, 500]);
        expect(await textOf(page)).toBe('Hop Jig Tap Fly');
        expect(await page.textTurns()).toBe((4 + textTurns - pageTurns) % 4);
        const boxes = (await page.textLayer()).map(({ box }) => box);
        expect(iou(unionOf(boxes), await inkOf(page))).toBeGreaterThan(0.8);
      }),
      { seed: 1, numRuns: 40 },
    );
  });

  test('spell out ligatures, keep astral letters, and keep a hyphen only where it shows', async () => {
    const page = await pageOf(async (tools) => {
      tools.write('Qne co~operate Z in-', 100, 700);
      tools.write('side', 100, 686);
      await remap(tools, swapping({ Q: '\ufb01', '~': '\u00ad', Z: '𠮷' }));
    });
    expect(await textOf(page)).toBe('fine cooperate 𠮷 in- side');
  });

  test('of a right-to-left line come in logical order', async () => {
    const page = await pageOf(async (tools) => {
      tools.write('.ba ISO 9001 )dc( 12.5 cba', 100, 700);
      await remap(tools, swapping({ a: 'א', b: 'ב', c: 'ג', d: 'ד', '(': ')', ')': '(' }));
    });
    const words = (await page.textLayer()).map(({ text }) => text);
    expect(words).toEqual(['אבג', '12.5', '(גד)', 'ISO', '9001', 'אב.']);
  });

  test.each(['an appearance', 'a value alone', 'no form'])(
    'include a field that has %s',
    async (kind) => {
      const page = await pageOf(({ pdf, page, font, write }) => {
        write('Name:', 100, 700);
        write('Date:', 100, 600);
        const field = pdf.getForm().createTextField('name');
        field.setText('Ada Lovelace');
        field.addToPage(page, { x: 150, y: 695, width: 200, height: 18, borderWidth: 0, font });
        if (kind === 'a value alone') field.acroField.getWidgets()[0].dict.delete(PDFName.of('AP'));
        if (kind === 'no form') pdf.catalog.delete(PDFName.of('AcroForm'));
        page.setMediaBox(20, 30, 580, 770);
      });
      expect(await textOf(page)).toBe('Name: Ada Lovelace Date:');
      expect(Math.abs((await inkOf(page))[2] - (await page.textLayer())[2].box[2])).toBeLessThan(3);
    },
  );

  test('leave out hidden fields and sticky notes', async () => {
    const page = await pageOf(({ pdf, page, font, write }) => {
      write('Name:', 100, 700);
      const field = pdf.getForm().createTextField('secret');
      field.setText('secret');
      field.addToPage(page, { font, hidden: true });
      const note = { Subtype: 'Text', Rect: [9, 9, 30, 30], Contents: PDFString.of('note') };
      page.node.addAnnot(pdf.context.register(pdf.context.obj(note)));
    });
    expect(await textOf(page)).toBe('Name:');
  });
});

describe('OCR is needed', () => {
  const footer = ({ write }) => write('Downloaded from the archive on 4 May, page 1 of 9', 80, 20);
  const drawOutlines = ({ page }) => {
    for (let at = 0; at < 600; at++) {
      const place = {
        x: 80 + (at % 40) * 10,
        y: 700 - Math.floor(at / 40) * 20,
        color: rgb(0, 0, 0),
      };
      page.drawSvgPath('M0 0C0 -9 7 -9 7 0C7 4 0 4 0 0M2 0C2 2 5 2 5 0C5 -6 2 -6 2 0Z', place);
    }
  };
  const decodedAs = (textFor) => (tools) => remap(tools, textFor);

  test.each([
    ['a scan', drawScan],
    ['a scan over a footer', drawScan, footer],
    [
      'a scan under a stamp',
      drawScan,
      ({ write }) => write('RECEIVED 4 May by the front office', 150, 200, { size: 24 }),
    ],
    [
      'a small scan over a footer',
      (tools) => drawScan(tools, { x: 100, y: 300, width: 300, height: 400 }),
      footer,
    ],
    ['outlines', drawOutlines],
    ['outlines over a footer', drawOutlines, footer],
    ['private-use characters', writeBody, decodedAs((code) => String.fromCharCode(0xe000 + code))],
    [
      'glyph numbers taken for ASCII',
      writeBody,
      decodedAs((code) => String.fromCharCode(33 + (code % 30))),
    ],
    [
      'glyph numbers taken for Latin-1',
      writeBody,
      decodedAs((code) => String.fromCharCode(code + 128)),
    ],
  ])('for %s', async (_, ...layers) => {
    const page = await pageOf(async (tools) => {
      for (const draw of layers) await draw(tools);
    });
    expect([await page.textLayer(), await page.textTurns()]).toEqual([undefined, undefined]);
  });

  test('not for a blank page or an empty frame', async () => {
    const frame = ({ page }) =>
      page.drawRectangle({ x: 50, y: 50, width: 300, height: 300, borderWidth: 1 });
    expect(await (await pageOf(() => {})).textLayer()).toEqual([]);
    expect(await (await pageOf(frame)).textLayer()).toEqual([]);
  });

  test('not for a scan with an invisible layer', async () => {
    const page = await pageOf(async (tools) => {
      await drawScan(tools);
      tools.page.pushOperators(setTextRenderingMode(3));
      writeBody(tools);
    });
    expect(await page.textLayer()).toHaveLength(200);
  });

  test('not for a title over a plain background image', async () => {
    const page = await pageOf(async ({ pdf, page, write }) => {
      const create = { width: 60, height: 80, channels: 3, background: '#def' };
      page.drawImage(await pdf.embedPng(await sharp({ create }).png().toBuffer()), page.getSize());
      write('Annual report', 200, 400);
    });
    expect(await textOf(page)).toBe('Annual report');
  });

  test.each([
    'Größe für Bäume, déjà vu à Noël',
    'if (a && b) { x += y[i]; } // ***** $1,200.50 (+3.5%)',
  ])('not for %s', async (text) =>
    expect(await textOf(await pageOf(({ write }) => write(text, 80, 400)))).toBe(text),
  );
});

describe('rendering', () => {
  test('gives one channel to a grey page, and RGB to a coloured one', async () => {
    const filled = async (color) =>
      (await pageOf(({ page }) => page.drawRectangle({ ...page.getSize(), color }))).render({
        longSide: 4,
      });
    const grey = await filled(rgb(0.2, 0.2, 0.2));
    expect(grey).toEqual({ width: 3, height: 4, channels: 1, data: new Uint8Array(12).fill(51) });
    expect([...(await filled(rgb(1, 0.2, 0))).data.subarray(0, 3)]).toEqual([255, 51, 0]);
  });

  test('draws a poster as small as it is asked to', async () => {
    const page = await pageOf(({ page }) => page.setSize(14_400, 7200));
    expect(await page.render({ longSide: 1000 })).toMatchObject({ width: 1000, height: 500 });
  });
});

describe('a document', () => {
  const numbered = (name, count) =>
    pdfOf(
      ...Array.from(
        { length: count },
        (_, at) =>
          ({ write }) =>
            write(`${name} ${at + 1}`, 100, 400),
      ),
    );

  test('can be read at the same time as others', async () => {
    writeFileSync(scratch('a.pdf'), await numbered('a', 6));
    const documents = { a: await open(scratch('a.pdf')), b: await open(await numbered('b', 6)) };
    const wanted = [6, 1, 4, 2, 5, 3].flatMap((number) => [
      ['a', number],
      ['b', number],
    ]);
    const texts = wanted.map(async ([name, number]) => textOf(await documents[name].page(number)));
    expect(await Promise.all(texts)).toEqual(wanted.map((pair) => pair.join(' ')));
  });

  test('reads on past the point where PDFium is made to forget it', async () => {
    const heavy =
      (number) =>
      ({ pdf, page, write }) => {
        write(`page ${number}`, 100, 400);
        page.node.addContentStream(pdf.context.register(pdf.context.stream(' '.repeat(2e6))));
      };
    const document = await open(await pdfOf(...[1, 2, 3, 4, 5, 6].map(heavy)));
    for (const number of [1, 2, 3, 4, 5, 6, 1]) {
      expect(await textOf(await document.page(number))).toBe(`page ${number}`);
    }
  });

  test('keeps its other pages when one is broken', async () => {
    const text = (await numbered('page', 3)).toString('latin1');
    const broken = text.replace(
      /(\/Kids \[ \d+ 0 R )(\d+)/,
      (_, before, id) => before + '0'.repeat(id.length),
    );
    const document = await open(Buffer.from(broken, 'latin1'));
    await expect(document.page(2)).rejects.toThrow(/page is missing or damaged/);
    expect(await textOf(await document.page(3))).toBe('page 3');
  });

  test('is repaired if its index is wrong, and refused if it is cut off', async () => {
    const bytes = await numbered('page', 3);
    const misindexed = bytes.toString('latin1').replace(/startxref\s+\d+/, 'startxref\n7');
    expect((await open(Buffer.from(misindexed, 'latin1'))).pageCount).toBe(3);
    const trailerFirst = `%PDF-1.4\n${misindexed.slice(misindexed.indexOf('trailer'))}\n${misindexed}`;
    for (const whole of [bytes, Buffer.from(trailerFirst, 'latin1')]) {
      await expect(openDocument(whole.subarray(0, whole.length * 0.7))).rejects.toThrow(/cut off/);
    }
  });

  test('finishes what was asked before it closes, and may be closed twice', async () => {
    writeFileSync(scratch('closed.pdf'), await numbered('page', 1));
    const document = await openDocument(scratch('closed.pdf'));
    const [text] = await Promise.all([
      textOf(await document.page(1)),
      document.close(),
      document.close(),
    ]);
    expect(text).toBe('page 1');
    await expect(document.page(1)).rejects.toThrow(/closed/);
  });

  test('left open does not keep the process alive', async () => {
    writeFileSync(scratch('left.pdf'), await numbered('page', 2));
    const built = new URL('../../dist/documents/open.js', import.meta.url);
    const script = `import { openDocument } from '${built}';
      console.log((await openDocument(process.argv[1])).pageCount + ' pages');`;
    const output = execFileSync(
      process.execPath,
      ['--input-type=module', '-e', script, scratch('left.pdf')],
      { timeout: 60_000 },
    );
    expect(String(output)).toBe('2 pages\n');
  });
});
