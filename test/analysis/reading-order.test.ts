import { describe, expect, it } from 'vitest';
import { arrangeRegions, type Region } from '../../src/analysis/regions.js';
import type { Box } from '../../src/geometry/box.js';
import { Random } from '../../src/tensor/random.js';
import { mirrored, PAGE, prose, region, tilted, typeset } from './layouts.js';

function expectOrder(regions: Region[], page = PAGE): void {
  const arranged = arrangeRegions(new Random(1).shuffled(regions), undefined, page, 0);
  expect(arranged).toStrictEqual(regions);
}

const left = (top: number, bottom: number): Box => [50, top, 294, bottom];
const right = (top: number, bottom: number): Box => [306, top, 550, bottom];
const wide = (top: number, bottom: number): Box => [50, top, 550, bottom];

/** The gaps between its paragraphs line up across the columns. */
const ARTICLE: Box[] = [
  [50, 30, 200, 42],
  [520, 30, 550, 42],
  [120, 70, 480, 100],
  left(120, 220),
  left(230, 330),
  right(120, 220),
  right(230, 330),
  wide(345, 480),
  left(495, 600),
  left(610, 730),
  right(495, 600),
  right(610, 730),
  [50, 760, 150, 772],
];

const LAYOUTS: Record<string, Box[]> = {
  'an empty page': [],
  'an article': ARTICLE,
  'boxes that overlap a little': ARTICLE.map(([x1, y1, x2, y2]) => [
    x1 - 9,
    y1 - 9,
    x2 + 9,
    y2 + 9,
  ]),
  'a head and a footer that leave the gutter open': [
    [50, 30, 200, 42],
    [520, 30, 550, 42],
    left(70, 730),
    right(70, 730),
    [50, 760, 150, 772],
    [520, 760, 550, 772],
  ],
  'a first column that is longer': [
    left(100, 300),
    left(305, 400),
    right(100, 250),
    wide(420, 600),
  ],
  'a heading below columns': [left(100, 300), right(100, 300), [50, 330, 200, 345], wide(352, 600)],
  'a figure over two of three columns': [
    [50, 100, 200, 400],
    [50, 410, 200, 700],
    [220, 100, 550, 300],
    [220, 320, 375, 700],
    [395, 320, 550, 700],
  ],
  'a letter with its date at the right': [[400, 100, 550, 115], left(140, 200), wide(230, 600)],
  'numbered equations': [
    [150, 200, 450, 220],
    [530, 203, 550, 217],
    [150, 240, 450, 260],
    [530, 243, 550, 257],
  ],
  'regions inside a figure': [
    wide(100, 200),
    wide(220, 500),
    [80, 240, 300, 260],
    [80, 470, 500, 490],
    wide(520, 600),
  ],
  'a stamp up the margin': [wide(100, 200), left(220, 700), right(220, 700), [15, 150, 35, 600]],
};

describe('the order of regions', () => {
  it.each(Object.entries(LAYOUTS))('follows %s', (_, boxes) => {
    expectOrder(boxes.map((box) => region(box)));
  });

  it.each([-3, -1, 0.5, 2])('holds on a page tilted by %d degrees', (degrees) => {
    expectOrder(ARTICLE.map((box) => tilted(region(box), degrees)));
  });

  it('starts at the right if the words do', () => {
    const regions = ARTICLE.map((box) => mirrored(region(box)));
    const words = typeset(prose('מלה', 2), 50, 120).map(mirrored);
    const arranged = arrangeRegions([...regions].reverse(), words, PAGE, 0);
    expect(arranged.map(({ box }) => box)).toEqual(regions.map(({ box }) => box));
  });

  it.each([
    ['word', 0],
    ['word', 1],
    ['token', 0],
  ])('reads 3,000 regions labelled %s by lines, at %d degrees', (label, degrees) => {
    const words = typeset(prose('w', 100, 30), 50, 100);
    const regions = words.map(({ box }) => tilted(region(box, label), degrees));
    expectOrder(regions, { width: 1100, height: 1400 });
  });

  it('reads word regions column by column', () => {
    const words = [...typeset(prose('a', 9), 50, 100), ...typeset(prose('b', 9), 292, 100)];
    expectOrder(words.map(({ box }) => region(box, 'word')));
  });
});
