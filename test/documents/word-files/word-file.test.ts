import { truncateSync, writeFileSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { MAX_WORD_FILE_BYTES, readWordFile } from '../../../src/documents/word-files/word-file.js';
import { InputError } from '../../../src/system/errors.js';
import { scratchFolder } from '../../scratch.js';
import { FORMATS, PAGED_FORMATS } from './writers.js';

const path = scratchFolder()('words');
const FRAME = { number: 1, width: 400, height: 800, unit: 'px' };
const WORDS = [
  { text: 'Größe:', box: [200, 400, 300, 420] },
  { text: '"R&D', box: [10, 20, 50, 40] },
  { text: '1,200.50', box: [60, 20, 140, 40] },
  { text: '007', box: [150, 20, 180, 40] },
];
const PAGE = { width: 400, height: 800, words: WORDS };

async function read(contents, frame = {}) {
  writeFileSync(path, contents);
  const words = (await readWordFile(path)).wordsOf({ ...FRAME, ...frame });
  return words.map(({ text, box }) => ({
    text,
    box: box.map((value) => Number(value.toFixed(6))),
  }));
}

describe.each(Object.entries(FORMATS))('%s', (_, write) => {
  test('gives back any words, in order', async () => {
    const corner = fc.tuple(fc.nat(300), fc.nat(700));
    const word = fc.record({
      text: fc.stringMatching(/^[a-zé中0-9<>&;.']([a-zé中0-9<>&;,.'"]{0,6}[a-z])?$/),
      box: corner.map(([x, y]) => [x, y, x + 100, y + 20]),
    });
    const property = fc.asyncProperty(fc.array(word, { minLength: 1 }), async (words) => {
      expect(await read(write([{ ...PAGE, words }]))).toEqual(words);
    });
    await fc.assert(property, { seed: 1, numRuns: 30 });
  });

  test('reads past a BOM, Windows line ends and empty lines', async () => {
    const text = `\ufeff\n${write([PAGE])}\n\n`.replaceAll('\n', '\r\n');
    expect(await read(text)).toEqual(WORDS);
  });

  test('fails only with one line that names the file, however it is damaged', async () => {
    const text = write([PAGE]);
    const edit = fc.tuple(fc.nat(text.length), fc.nat(12), fc.constantFrom('', ...'"<>,{[\t\n-9e'));
    const property = fc.asyncProperty(edit, async ([at, length, insert]) => {
      const outcome = await read(text.slice(0, at) + insert + text.slice(at + length)).catch(
        (e) => e,
      );
      if (Array.isArray(outcome)) {
        expect(outcome.flatMap(({ box }) => box).every((v) => v >= 0 && v <= 800)).toBe(true);
      } else {
        expect(outcome.message).toMatch(/^\S+words: [^\n]+$/);
        expect(outcome.cause).toBeInstanceOf(InputError);
      }
    });
    await fc.assert(property, { seed: 1, numRuns: 100, unbiased: true });
  });
});

describe.each(Object.entries(PAGED_FORMATS))('pages of %s', (_, write) => {
  const text = write([{ ...PAGE, words: [] }, PAGE]);

  test('are scaled to the page', async () => {
    const words = await read(text, { number: 2, width: 100, height: 200, unit: 'pt' });
    expect(words[0]).toEqual({ text: 'Größe:', box: [50, 100, 75, 105] });
  });

  test('tell a blank page from a missing one', async () => {
    expect(await read(text)).toEqual([]);
    await expect(read(text, { number: 3 })).rejects.toThrow('it has no words for page 3');
  });

  test('are refused when cut off within a line', async () => {
    await expect(read(text.slice(0, -20))).rejects.toThrow(/cut off|line 7, column/);
  });
});

describe('placing', () => {
  test('refuses another shape of page, and notices a turned one', async () => {
    const text = FORMATS.hocr([PAGE]);
    await expect(read(text, { width: 600 })).rejects.toThrow(/400 x 800, another shape.*600 x 800/);
    await expect(read(text, { width: 800, height: 400 })).rejects.toThrow('one is turned');
  });

  test('stretches the words of a standard fax', async () => {
    const [{ box }] = await read(FORMATS.tsv([PAGE]), { height: 1664 });
    expect(box).toEqual([200, 832, 300, 873.6]);
  });

  test('clips a word at the edge, and refuses words of a larger picture', async () => {
    const text = FORMATS.funsd([PAGE]);
    expect((await read(text, { width: 250 }))[0].box).toEqual([200, 400, 250, 420]);
    await expect(read(text, { width: 100 })).rejects.toThrow('2 of its 4 words lie outside page 1');
  });

  test("uses ALTO's unit where it states no size", async () => {
    const text = `<a:alto><a:MeasurementUnit>mm10</a:MeasurementUnit><a:Page>
      <a:String HPOS="254" VPOS="508" WIDTH="127.0" HEIGHT="127" CONTENT="a"/></a:Page></a:alto>`;
    expect((await read(text, { unit: 'pt' }))[0].box).toEqual([72, 144, 108, 180]);
    expect((await read(text, { dpi: 200 }))[0].box).toEqual([200, 400, 300, 500]);
    await expect(read(text)).rejects.toThrow('states no size');
  });
});

describe('dialects', () => {
  const SPLIT = [
    { text: 'Größe,', box: [0, 0, 60, 10] },
    { text: 'net', box: [70, 0, 100, 10] },
  ];
  const hocr = (inner) => `<div class="ocr_page" title="bbox 0 0 400 800">${inner}</div>`;

  test.each([
    ['SROIE lines', '0,0,100,0,100,10,0,10,Größe, net'],
    [
      'quoted SROIE lines',
      'Receipt 1\nx1,y1,x2,y2,x3,y3,x4,y4,text\n0,0,100,0,100,10,0,10,"Größe, net"',
    ],
    ['SROIE lines split into cells', '0\t0\t100\t0\t100\t10\t0\t10\tGro\u0308ße\t net'],
    ['SROIE lines with semicolons', '0;0;100;0;100;10;0;10;Größe, net\n;;;;;;;;'],
    [
      'hOCR of lines',
      hocr('<span class=ocr_line title="bbox 0 0 100 10">Gr&ouml;&szlig;e, net</span>'),
    ],
    [
      'a reordered table',
      'Scan 1\n\n;Text;Top;Left;Width;Height;Conf\n0;Größe,;0;0;60;10;9,5\n;;;;;;\n1;net;0;70.0;30;10;9',
    ],
    ['a table with commas', 'left,top,width,height,text\r0,0,60,10,"Größe,"\r70,0,30,10,net'],
    [
      "Azure's Python SDK",
      JSON.stringify({
        pages: [
          {
            page_number: 1,
            width: 400,
            height: 800,
            words: SPLIT.map(({ text, box }) => ({
              content: text,
              polygon: [
                { x: box[0], y: box[1] },
                { x: box[2], y: box[3] },
              ],
            })),
          },
        ],
      }),
    ],
  ])('reads %s', async (_, text) => {
    expect(await read(text)).toEqual(SPLIT);
  });

  test("joins hOCR's letters", async () => {
    const letters = [...'net'].map(
      (c) => `\n <span class="ocrx_cinfo" title="x_bboxes 1 1 2 2">${c}</span>`,
    );
    const word = `<span class="ocrx_word" title="bbox 70 0 100 10">${letters.join('')}</span>`;
    expect(await read(hocr(word))).toEqual([SPLIT[1]]);
  });

  test("keeps Tesseract's quotation marks, and removes a spreadsheet's", async () => {
    const table = (cell) => `left\ttop\twidth\theight\ttext\n0\t0\t9\t9\t${cell}\n`;
    expect((await read(table('"Yes"')))[0].text).toBe('"Yes"');
    expect((await read(table('"""Yes"""')))[0].text).toBe('"Yes"');
  });
});

test.each([
  ['', 'the file is empty'],
  ['Dear reader,', 'not a word file'],
  ['{"total":"9.00"}', 'not a word file'],
  [Buffer.from('\ufeff{}', 'utf16le'), 'save the words as UTF-8'],
  ['left;top;width;height;text\n1.200;0;9;9;a', 'line 2, column 1 holds "1.200"'],
  ['left,top,width,height,text\n1,0,9,9,a,b', 'line 2 has more cells'],
  ['level,page_num,block,par,line,left,top,width,text\n1,1,0,0,0,0,0,9,', 'no column "height"'],
  ['N/A,0,9,0,9,9,0,9,a\n0,0,9,0,9,9,0,9,b', 'line 1, column 1 holds "N/A"'],
  ['0,0,9,0,9\n0,0,9,0,9,9,0,9,a', 'line 1, column 6'],
  ['{"form":[{"words":[{"text":"a","box":[1,2]}]}]}', 'FUNSD JSON at form[0].words[0].box'],
  ['{"Blocks":[],"NextToken":"a"}', 'only a part of a Textract result'],
  ['{"source":"a.png","pages":[{"number":1,"error":"torn"}]}', 'no words for page 1'],
  ['<alto><Page><String CONTENT="a"/></Page></alto>', 'the HPOS of "a"'],
])('explains %j', async (contents, message) => {
  await expect(read(contents)).rejects.toThrow(message);
});

test('refuses a file over the limit', async () => {
  writeFileSync(path, '');
  truncateSync(path, MAX_WORD_FILE_BYTES + 1);
  await expect(readWordFile(path)).rejects.toThrow('over the limit of 200 MB');
});
