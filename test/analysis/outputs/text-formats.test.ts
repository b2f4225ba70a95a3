import { parse } from 'csv-parse/sync';
import fc from 'fast-check';
import { DomUtils, parseDocument } from 'htmlparser2';
import { describe, expect, test } from 'vitest';
import {
  fieldsToCsv,
  tablesToCsv,
  toCoco,
  toHtml,
  toMarkdown,
} from '../../../src/analysis/outputs/index.js';
import { documentOf, renderMarkdown, set, table } from './typeset.js';

const tagsIn = (node) => DomUtils.findAll(() => true, node.children);
const textOf = (node) => DomUtils.textContent(node).replace(/\s+/g, ' ').trim();
const bodies = {
  Markdown: (result) => parseDocument(renderMarkdown(toMarkdown(result))),
  HTML: (result) => DomUtils.getElementsByTagName('body', parseDocument(toHtml(result)))[0],
};

const SIGNS = [...'\\`*_~<>|&#[]()!-+=:.$"', '1', 'a', ' ', ' '];
const MARKUP = ['<b>', '<script>', '<!--', '&amp;', '[a](b)', '![a](b)', '[a]: b', '[^1]', '[x] '];
const hostile = fc
  .array(fc.constantFrom(...SIGNS, ...MARKUP, '---', '```', '1) ', 'http://a.b/', 'www.a.b'), {
    minLength: 1,
    maxLength: 8,
  })
  .map((parts) => parts.join('').replace(/ +/g, ' ').trim())
  .filter((text) => text !== '' && !text.includes('..'));

describe.each(Object.entries(bodies))('%s', (_, bodyOf) => {
  test("a document's text stays text, wherever it stands", () => {
    const check = (text, other) => {
      // A paragraph that starts as an item does is one.
      const prose = /^(- \D|\d+[.)] )/.test(text) ? `x${text}` : text;
      const body = bodyOf(
        documentOf([
          set(`Of ${text}`, 50, 100, { label: 'title', size: 20 }),
          set(prose, 50, 150),
          set(`• ${text}`, 50, 200),
          set(`${text}\n${other}`, 50, 250, { label: 'table' }),
          set(`${other}\n${text}`, 50, 300, { label: 'figure' }),
          table([0, 0, text], [0, 1, other], [1, 0, other], [1, 1, text]),
        ]),
      );

      const found = tagsIn(body);
      const leaves = found.filter(({ name }) => /^(h1|li|p|figcaption|th|td)$/.test(name));
      expect(leaves.map(textOf).filter((own) => own !== 'Figure on page 1')).toEqual([
        `Of ${text}`,
        prose,
        text,
        `${text} ${other}`,
        `${other} ${text}`,
        ...[text, other, other, text],
      ]);
      const ours = /^(h1|ul|li|p|br|blockquote|fig\w+|div|table|t(head|body|r|h|d))$/;
      // GitHub links a bare address, to where it says.
      const isBare = ({ name, ...link }) =>
        name === 'a' && decodeURI(link.attribs.href).endsWith(textOf({ name, ...link }));
      const others = found.filter((tag) => !ours.test(tag.name) && !isBare(tag));
      expect(others.map(textOf)).toEqual(['Figure on page 1']);
    };
    fc.assert(fc.property(hostile, hostile, check), { seed: 1, numRuns: 300 });
  });

  test('lists nest, and keep the numbers that the page has', () => {
    const list =
      '3. Rags\n   • Linen\n   • Cotton\n4. Wood\n   2. Pine\n7. Straw\n8. Hemp\n1. Silk';
    const body = bodyOf(documentOf([set(list, 50, 200, { label: 'list' })]));
    const items = DomUtils.getElementsByTagName('li', body).map((item) => {
      const { parent, attribs } = item;
      const place = parent.children.filter(({ name }) => name === 'li').indexOf(item);
      const number = attribs.value ?? Number(parent.attribs.start ?? 1) + place;
      const indent = parent.parent.name === 'li' ? '   ' : '';
      return `${indent}${parent.name === 'ul' ? '•' : `${number}.`} ${textOf(item).split(' ')[0]}`;
    });
    expect(items.join('\n')).toBe(list);
  });

  test('a document that failed says so', () => {
    expect(textOf(bodyOf({ source: '<a>.pdf', error: 'it is *empty*' }))).toContain(
      '<a>.pdf could not be read: it is *empty*',
    );
  });
});

const SPANNED = documentOf([
  table(
    [0, 0, 'Item', 2],
    [0, 1, 'Price', 1, 2],
    [1, 1, 'Net'],
    [2, 0, 'Pa-\nper .....'],
    [2, 2, '-5'],
  ),
]);

test('a table has its spans in HTML, and empty places for them in Markdown', () => {
  expect(toHtml(SPANNED)).toContain(
    '<tr><th rowspan="2">Item</th><th colspan="2">Price</th></tr>\n' +
      '<tr><td>Net</td><td></td></tr>\n<tr><td>Paper</td><td></td><td>-5</td></tr>',
  );
  expect(toMarkdown(SPANNED)).toBe(
    '| Item | Price |  |\n| --- | --- | --- |\n|  | Net |  |\n| Paper |  | -5 |\n',
  );
});

describe('CSV', () => {
  test('gives each table under its name, and names a page that failed', () => {
    const result = { ...SPANNED, pages: [...SPANNED.pages, { number: 2, error: 'it is torn' }] };
    expect(parse(tablesToCsv(result), { relax_column_count: true })).toEqual([
      ['Table 1 on page 1 of made-up.pdf', '', ''],
      ['Item', 'Price', ''],
      ['', 'Net', ''],
      ['Pa-\nper', '', '-5'],
      [''],
      ['Table missing: Page 2 of made-up.pdf could not be read: it is torn'],
    ]);
  });

  const cellsFor = (text) => {
    const result = documentOf([table([0, 0, text], [0, 1, 'b'])]);
    result.pages[0].fields = [{ key: text, value: text, score: 0.5 }];
    const [field] = parse(fieldsToCsv(result), { columns: true });
    return [field.key, field.value, parse(tablesToCsv(result))[1][0]];
  };

  test.each(['=1+1', '+A1', '-2+3', '@SUM(A1)', "-1+cmd|' /C calc'!A0", '＝1'])(
    '%s is no formula',
    (text) => expect(cellsFor(text)).toEqual(Array(3).fill(`'${text}`)),
  );

  test.each(['-5', '-1,234.50', '+0.5%', '-$12', '-1e-3', '-', 'a, "b"\nc'])(
    '%j stays as it is',
    (text) => expect(cellsFor(text)).toEqual(Array(3).fill(text)),
  );

  test('gives a row to a document that failed', () => {
    expect(fieldsToCsv({ source: 'a.pdf', error: 'it is empty' })).toBe(
      'source,page,key,value,score,error\na.pdf,,,,,it is empty\n',
    );
  });
});

test('COCO leaves out what was not detected, and pages that failed', () => {
  const result = documentOf([set('Found', 50, 100), set('Left over', 50, 200, { score: 0 })]);
  result.pages.push({ number: 2, error: 'it is torn' });
  expect(JSON.parse(toCoco(result))).toMatchObject({
    images: [{ id: 1, file_name: 'made-up.pdf', page: 1, width: 600, height: 800 }],
    annotations: [{ image_id: 1, category_id: 1, bbox: [50, 100, 25, 10], area: 250 }],
    categories: [{ id: 1, name: 'text' }],
    errors: [expect.stringContaining('Page 2')],
  });
});
