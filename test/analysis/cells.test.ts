import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { overlapOf } from '../../src/geometry/box.js';
import { analyze } from '../../src/index.js';
import { describeWithSharedData, sharedPath } from '../shared-data.js';
import { drawTable, rowsOf, tableOf } from './drawn-tables.js';

const STOCK = [
  ['Paper', 'Reams', 'Price', 'Amount'],
  ['Archive paper', '40', '12.50', '500.00'],
  ['Endpaper in cream, sold in\npacks of twenty', '12', '18.00', '216.00'],
  ['Freight', '', '', '45.00'],
  ['Card', '7', '1,204.10', '8,428.70'],
];
const HALVES = [
  ['', 'First half', null, null],
  ['Region', 'Units', 'Sales', 'Costs'],
  ['North', '12', '$ 1,200.50', '$ 900.00'],
  ['South', '7', '310.25', '85.10'],
  ['Total', '19', '$ 1,510.75', '$ 985.10'],
];

describe('the cells of a drawn table', () => {
  it.each([
    { rules: 'none' },
    { rules: 'heading' },
    { rules: 'rows' },
    { rules: 'grid' },
    { shade: true },
    { rules: 'grid', angle: 0.03 },
    { rules: 'none', angle: -0.02 },
  ])('have wrapped and empty ones among them, with %o', async (look) => {
    expect(rowsOf(await tableOf(drawTable(STOCK, look)))).toEqual(STOCK);
  });

  it.each(['grid', 'heading'])(
    'span columns and keep their currency signs, with %s rules',
    async (rules) => {
      expect(rowsOf(await tableOf(drawTable(HALVES, { rules })))).toEqual(HALVES);
    },
  );

  it('are not parted by the spaces of a typewriter, nor by dots', async () => {
    const rows = [
      ['Item code', 'Count'],
      ['Blue ink . . . . .', '12'],
      ['Grey ink . . . . .', '340'],
      ['Pink ink . . . . .', '5'],
    ];
    expect(rowsOf(await tableOf(drawTable(rows, { family: 'cousine' })))).toEqual(rows);
  });

  it.each([1, 2, 3])(
    'count in the reading direction, and lie on their words, at %i turns',
    async (turns) => {
      const table = await tableOf(drawTable(STOCK), turns);
      expect(rowsOf(table)).toEqual(STOCK);
      for (const { box } of table.cells) expect(overlapOf(box, table.box)).toBeGreaterThan(1000);
      const [first, last] = [table.cells[0].box, table.cells.at(-1).box];
      expect([first[0] < last[0], first[1] < last[1]]).toEqual([turns === 1, turns === 3]);
    },
  );

  it('count from the right in a right-to-left script', async () => {
    const drawn = drawTable([
      ['aaa', 'bbb'],
      ['10', '20'],
      ['30', '40'],
    ]);
    drawn.words[0].text = 'אחד';
    drawn.words[1].text = 'שני';
    expect(rowsOf(await tableOf(drawn))).toEqual([
      ['שני', 'אחד'],
      ['20', '10'],
      ['40', '30'],
    ]);
  });

  it('keep their places where OCR missed a row and a column', async () => {
    const missed = new Set(['Reams', '40', '12', '7', 'Freight', '45.00']);
    const drawn = drawTable(STOCK);
    const table = await tableOf({
      ...drawn,
      words: drawn.words.filter(({ text }) => !missed.has(text)),
    });
    expect(rowsOf(table)).toEqual(
      STOCK.map((row) => row.map((text) => (missed.has(text) ? '' : text))),
    );
  });
});

it('tiles any table with cells, and puts each word in one of them', async () => {
  const [width, height] = [240, 160];
  const boxes = (widest, highest) =>
    fc
      .tuple(fc.nat(width - 1), fc.nat(height - 1), fc.nat(widest), fc.nat(highest))
      .map(([x, y, across, down]) => [
        x,
        y,
        Math.min(width, x + across),
        Math.min(height, y + down),
      ]);
  const many = (item) => fc.array(item, { maxLength: 50, size: 'max' });
  const marks = many(fc.oneof(boxes(30, 12), boxes(width, 1), boxes(1, height)));
  const areas = fc.oneof(fc.constant([0, 0, width, height]), boxes(width, height));
  const property = fc.asyncProperty(
    marks,
    many(boxes(40, 14)),
    areas,
    fc.nat(3),
    async (ink, places, box, turns) => {
      const data = new Uint8Array(width * height).fill(255);
      for (const [x1, y1, x2, y2] of ink) {
        for (let y = y1; y < y2; y++) data.fill(0, y * width + x1, y * width + x2);
      }
      const words = places.map((place, at) => ({ text: `w${at}`, box: place }));
      const table = await tableOf(
        { raster: { width, height, channels: 1, data }, words, box },
        turns,
      );

      expect(Object.keys(table).sort()).toEqual(['box', 'cells', 'label', 'score', 'text']);
      const wordsOf = (text) => (text.match(/\S+/g) ?? []).sort();
      expect(wordsOf(table.cells.map(({ text }) => text).join(' '))).toEqual(wordsOf(table.text));
      const rows = rowsOf(table);
      const slots = rows.length * rows[0].length;
      expect(rows.flat()).toHaveLength(slots);
      expect(table.cells.reduce((sum, cell) => sum + cell.rowSpan * cell.columnSpan, 0)).toBe(
        slots,
      );
      expect(table.cells).toEqual(
        table.cells.toSorted((a, b) => a.row - b.row || a.column - b.column),
      );
      const isInside = ({ box: [x1, y1, x2, y2] }) =>
        x1 >= 0 && y1 >= 0 && x1 <= x2 && y1 <= y2 && Math.max(x2, y2) <= width;
      expect(table.cells.every(isInside)).toBe(true);
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 200 });
});

async function rowsIn(path, page) {
  const { pages } = await analyze(path, {
    only: ['regions', 'words'],
    pages: `${page}`,
    threads: 1,
  });
  return rowsOf(pages[0].regions.find(({ label }) => label === 'table'));
}

it('reads the items of the sample invoice', async () => {
  const rows = await rowsIn(join(import.meta.dirname, '../../samples/sample.pdf'), 2);
  const items = rows.slice(-5, -1).map((row) => row.filter((text) => text !== null));
  expect(items).toEqual([
    ['QUANTITY', 'DESCRIPTION', 'UNIT PRICE', 'AMOUNT'],
    ['40', 'Archive paper, 90 g, reams', '12.50', '500.00'],
    ['12', 'Endpaper, cream, packs', '18.00', '216.00'],
    ['1', 'Freight', '45.00', '45.00'],
  ]);
});

describeWithSharedData('the tables of real PDFs', () => {
  const real = (name) => sharedPath('real_world_files/pdf_digital', name);

  it('gives a dense, rotated table rows and columns that add up', async () => {
    const rows = await rowsIn(real('nics-background-checks-2015-11-rotated.pdf'), 1);
    const first = rows.findIndex(([label]) => label === 'Alabama');
    const body = rows.slice(first);
    expect([body.length, body[0].length, body.at(-1)[0]]).toEqual([56, 25, 'Totals']);
    expect(rows[first - 2].slice(7, 11)).toEqual(['Pre-Pawn', null, null, 'Redemption']);
    expect(rows[first - 1].slice(0, 4)).toEqual([
      'State / Territory',
      'Permit',
      'Handgun',
      'Long Gun',
    ]);

    const counts = body.map((row) => row.slice(1).map((text) => Number(text.replace(/[, ]/g, ''))));
    const addsUp = (values) => values.slice(0, -1).reduce((a, b) => a + b) === values.at(-1);
    expect(counts.filter((row) => !addsUp(row))).toEqual([]);
    expect(
      counts[0].map((_, at) => counts.map((row) => row[at])).filter((column) => !addsUp(column)),
    ).toEqual([]);
  });

  it('keeps wrapped, justified text in its cell', async () => {
    const rows = await rowsIn(real('federal-register-2020-17221.pdf'), 6);
    expect(rows.map((row) => row.length)).toEqual([5, 5, 5]);
    expect(rows[2][1]).toBe('40 work-hours × $85 per hour =\n$3,400.');
  });

  it('reads white headings that span rows and columns', async () => {
    const rows = await rowsIn(real('pr-138-example.pdf'), 1);
    expect(rows[0].slice(0, 4)).toEqual([
      'Loan Type',
      'Principal and Interest\nReference Rate',
      'Principal and Interest rates\np.a.',
      null,
    ]);
    expect(rows[1].slice(0, 4)).toEqual([
      null,
      null,
      'Annual\npercentage rate',
      'Comparison\nrate',
    ]);
    expect(rows[3].slice(1, 4)).toEqual(['Standard Variable Rate', '5.37%', '5.51%']);
  });
});
