import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { toMarkdown } from '../../../src/analysis/outputs/index.js';
import { markdownWriter } from '../../../src/analysis/outputs/markdown.js';
import { turnBox, turnSize } from '../../../src/geometry/box.js';
import { documentOf, set } from './typeset.js';

const blocks = (...pages) =>
  toMarkdown(documentOf(...pages))
    .trimEnd()
    .split('\n\n');
const OPENS = 'The mill stands beside the weir,\nand all of its paper is made in';
const CLOSES = 'two long sheds behind the yard.';
const WHOLE = `${OPENS.replace('\n', ' ')} ${CLOSES}`;
const BODY = set('Some text in the middle of the page.', 50, 300);

describe('paragraphs', () => {
  test('go on in the next column, past a footnote and a figure', () => {
    const page = [
      set(OPENS, 50, 600),
      set('1 A note.', 50, 700, { size: 7 }),
      set('axis', 320, 100, { label: 'figure' }),
      set('Figure 1: The yard', 320, 120),
      set(CLOSES, 320, 200),
    ];
    expect(blocks(page)).toEqual([
      WHOLE,
      '1 A note.',
      '_Figure on page 1_',
      '> axis',
      'Figure 1: The yard',
    ]);
  });

  test('go on over the page, but not over a page that is missing or failed', () => {
    const result = documentOf([set(OPENS, 50, 600)], [set(CLOSES, 50, 100)]);
    expect(toMarkdown(result)).toBe(`${WHOLE}\n`);
    result.pages[1].number = 3;
    expect(toMarkdown(result)).toContain('made in\n\ntwo long');
    result.pages.splice(1, 0, { number: 2, error: 'it is torn' });
    expect(toMarkdown(result)).toContain(
      'made in\n\n> **Error:** Page 2 of made-up.pdf could not be read: it is torn\n\ntwo long',
    );
  });

  test('start at an indent, and an address keeps its lines', () => {
    const prose = 'The first one ends on this line.\n  The second one starts here and\nends here.';
    const address = 'Oxbow Bindery Ltd.\n2 Ferry Road\nLower Oxbow';
    expect(blocks([set(prose, 50, 200), set(address, 50, 300)])).toEqual([
      'The first one ends on this line.',
      'The second one starts here and ends here.',
      address.replaceAll('\n', '  \n'),
    ]);
  });

  test.each([1, 2, 3])('read the same on a page that lies turned %i times', (turns) => {
    const result = documentOf([
      set('The Mill', 50, 100, { size: 20 }),
      set(OPENS, 50, 600),
      set(CLOSES, 320, 200),
    ]);
    const [page] = result.pages;
    for (const part of [...page.regions, ...page.words]) part.box = turnBox(part.box, page, turns);
    Object.assign(page, turnSize(page, turns));
    expect(toMarkdown(result)).toBe(`# The Mill\n\n${WHOLE}\n`);
  });

  test('are made of the words if there are no regions', () => {
    const result = documentOf([set(`${OPENS}\n${CLOSES}`, 50, 200)]);
    delete result.pages[0].regions;
    expect(toMarkdown(result)).toBe(`${WHOLE}\n`);
  });
});

test.each([
  ['a docu-\nment', '', 'a document'],
  ['a work-\nhour', 'one work-hour', 'a work-hour'],
  ['a work-\nhour', 'an hour of work', 'a work-hour'],
  ['with-\nout it', 'with or without, out', 'without it'],
  ['self-\nmade', '', 'self-made'],
  ['FAA-\napproved', '', 'FAA-approved'],
  ['Soekarno-\nHatta', '', 'Soekarno-Hatta'],
  ['DEPART-\nMENT', '', 'DEPARTMENT'],
  ['state-of-\nthe-art', '', 'state-of-the-art'],
  ['pre-\nand post-war', '', 'pre- and post-war'],
  ['pages 12-\n14', '', 'pages 12-14'],
  ['this -\nand that', '', 'this - and that'],
  ['www.paper-\nmill.example', '', 'www.paper-mill.example'],
  ['日本語の\n文章', '', '日本語の文章'],
])('%j, beside %j, is joined as %j', (broken, elsewhere, joined) => {
  const heading = set(`Of ${broken}`, 50, 200, { label: 'title', size: 20 });
  expect(blocks([heading], [set(`Also: ${elsewhere}`, 50, 300)])[0]).toBe(`# Of ${joined}`);
});

test('headings get their levels by size and by number, and a missed one by its font', () => {
  const title = (text, y, size) => set(text, 50, y, { label: 'title', size });
  const text = (y) => set(`${OPENS}\n${CLOSES}`, 50, y);
  const page = [
    title('Paper', 100, 24),
    title('1 Making it', 140, 16),
    title('1.1 The vat', 170, 16),
    title('Rags and wood', 200, 10.4),
    text(220),
    set('Drying it', 50, 300, { size: 10.4 }),
    text(320),
    title('said he,', 400, 10),
  ];
  expect(blocks(page).filter((block) => block !== WHOLE)).toEqual([
    '# Paper',
    '## 1 Making it',
    '### 1.1 The vat',
    '### Rags and wood',
    '### Drying it',
    'said he,',
  ]);
});

describe('running heads', () => {
  const pagesWith = (partOf) => [1, 2, 3, 4].map((number) => [partOf(number), BODY]);
  const margins = (partOf) => blocks(...pagesWith(partOf)).filter((b) => b !== BODY.region.text);

  test.each([
    ['a head', () => set('Journal of Paper', 50, 30)],
    ['heads that alternate', (n) => set(n % 2 ? 'Journal of Paper' : 'On Curl', 50, 30)],
    ['a head with its number', (n) => set(`${n + 40} The Journal of Fine Paper`, 50, 30)],
    ['numbers', (n) => set(`${n + 470}`, n % 2 ? 50 : 500, 700)],
    ['Roman numbers', (n) => set(['iii', 'iv', 'v', 'vi'][n - 1], 300, 760)],
    ['a foot', (n) => set(`Report, page ${n} of 4`, 50, 760)],
  ])('removes %s', (_, partOf) => expect(margins(partOf)).toEqual([]));

  test.each([
    ['totals', (n) => set(`Total ${n * 7}.00`, 50, 760)],
    ['invoice numbers that count up', (n) => set(`Invoice ${n + 1000}`, 50, 30)],
    ['chapter titles', (n) => set(`Chapter ${n}`, 50, 30)],
    ['numbers that do not count pages', (n) => set(`${n * 50}`, 50, 760)],
    ['a large title', () => set('Results', 50, 30, { label: 'title', size: 24 })],
    ['text that repeats in the body', () => set('Sign here.', 50, 200)],
  ])('keeps %s', (_, partOf) => expect(margins(partOf)).toHaveLength(4));

  test('keeps a line that is all that its page says', () => {
    expect(blocks([set('Left blank.', 50, 30)], [set('Left blank.', 50, 30)])).toHaveLength(2);
  });
});

test('every word of the body comes out once, however it is laid out', () => {
  const part = fc.record({
    lines: fc.array(
      fc.tuple(
        fc.constantFrom('', '  ', '• ', '2. '),
        fc.integer({ min: 1, max: 6 }),
        fc.constantFrom('', '.', '-'),
      ),
      { minLength: 1, maxLength: 5 },
    ),
    x: fc.constantFrom(50, 70, 320),
    y: fc.integer({ min: 0, max: 700 }),
    label: fc.constantFrom('text', 'title', 'list', 'table', 'figure'),
    size: fc.constantFrom(7, 10, 16),
  });
  const pages = fc.array(fc.array(part, { maxLength: 6 }), { minLength: 1, maxLength: 6 });
  const check = (layout) => {
    let count = 0;
    // Words that differ in letters, since a head may differ in its digits.
    const word = () => `w${[...String(count++)].map((digit) => 'abcdefghij'[digit]).join('')}z`;
    const spell = ([start, length, end]) => start + Array.from({ length }, word).join(' ') + end;
    const made = layout.map((parts) =>
      parts.map(({ lines, x, y, ...style }) => set(lines.map(spell).join('\n'), x, y, style)),
    );
    const found = toMarkdown(documentOf(...made)).match(/w[a-j]+z/g) ?? [];
    expect([found.length, new Set(found).size]).toEqual([count, count]);
  };
  fc.assert(fc.property(pages, check), { seed: 1, numRuns: 150 });
});

test('holds only a few pages, even of a paragraph that never ends', () => {
  const endless = set(OPENS.toLowerCase(), 50, 300);
  const { source, pages } = documentOf(...Array(60).fill([endless]));
  const writer = markdownWriter();
  let written = 0;
  pages.forEach((page, index) => {
    written += writer.write({ source, page, index, count: 60 }).join('').split('weir').length - 1;
    expect(index - written).toBeLessThan(8);
  });
  expect(written).toBe(60);
});
