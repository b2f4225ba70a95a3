import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { arrangeRegions, type Region } from '../../src/analysis/regions.js';
import { openDocument } from '../../src/documents/open.js';
import type { Word } from '../../src/documents/page.js';
import { type Box, oppositeTurns, turnBox, turnSize } from '../../src/geometry/box.js';
import { Random } from '../../src/tensor/random.js';
import { describeWithSharedData, sharedPath } from '../shared-data.js';
import { around, mirrored, PAGE, prose, region, tilted, typeset } from './layouts.js';

function textsOf(regions: Region[], words: Word[]): (string | undefined)[] {
  return arrangeRegions(regions, words, PAGE, 0).map(({ text }) => text);
}

describe('the text of a region', () => {
  it('is its words by lines, and empty if it has none', () => {
    const words = typeset('a b\nc d', 50, 100);
    const regions = [region(around(words)), region([50, 300, 200, 400], 'figure')];
    expect(textsOf(regions, words.reverse())).toEqual(['a b\nc d', '']);
    expect(textsOf(regions, [])).toEqual(['', '']);
  });

  it('follows the rows of a table whose words come by columns', () => {
    const words = [...typeset('a\nb', 50, 100), ...typeset('1\n2', 300, 101)];
    expect(textsOf([region(around(words), 'table')], words)).toEqual(['a 1\nb 2']);
  });

  it('goes to the inner of nested regions, even if that one cuts into it', () => {
    const regions = [region([40, 90, 400, 300], 'figure'), region([50, 100, 103, 110])];
    const words = [...typeset('a b', 50, 100), ...typeset('c', 50, 200)];
    expect(textsOf(regions, words)).toEqual(['c', 'a b']);
  });

  it('goes to the overlapping region that covers more of it', () => {
    const regions = [region([0, 100, 113, 150]), region([95, 100, 150, 150])];
    expect(textsOf(regions, typeset('a b c', 50, 100))).toEqual(['a b', 'c']);
  });

  it('is in logical order from right to left, with a Latin phrase kept whole', () => {
    const words = typeset('אחת York New שתיים 12', 50, 100).map(mirrored);
    const [one, york, name, two, number] = words;
    const regions = [region(around(words))];
    expect(textsOf(regions, [one, name, york, two, number])).toEqual(['אחת New York שתיים 12']);
    expect(textsOf(regions, words)).toEqual(['אחת New York שתיים 12']);
  });
});

describe('words outside every region', () => {
  const [a, b, c, d] = [prose('a', 5), prose('b', 5), prose('c', 5), prose('d', 5)];
  const title = prose('t', 1, 14);
  const page = [
    ...typeset(title, 50, 150),
    ...typeset(a, 50, 180),
    ...typeset(b, 50, 255),
    ...typeset(c, 290, 180),
    ...typeset(d, 290, 255),
  ];

  it.each([0, -2, 1])('form blocks by column, at a tilt of %d degrees', (degrees) => {
    const words = page.map((word) => tilted(word, degrees));
    expect(textsOf([], words)).toEqual([title, a, b, c, d]);
  });

  it('take their place among the regions, as text with a score of 0', () => {
    const found = region(around(typeset(c, 290, 180)));
    const arranged = arrangeRegions([found], page, PAGE, 0);
    expect(arranged.map(({ text }) => text)).toEqual([title, a, b, c, d]);
    expect(arranged[2]).toEqual({ label: 'text', score: 0, box: [50, 255, 278, 313], text: b });
    expect(arranged[3]).toEqual({ ...found, text: c });
  });

  it('are not joined across a region', () => {
    const words = [...typeset('a b', 50, 200), ...typeset('c d', 140, 200)];
    expect(textsOf([region([116, 190, 137, 220], 'figure')], words)).toEqual(['a b', '', 'c d']);
  });

  it('are read by rows if they form a table', () => {
    const words = ['a\nb\nc\nd', '1\n2\n3\n4', '5\n6\n7\n8'].flatMap((column, at) =>
      typeset(column, 50 + 100 * at, 200),
    );
    expect(textsOf([], words)).toEqual(['a 1 5\nb 2 6\nc 3 7\nd 4 8']);
  });

  it('are kept out of the lines beside them if they run up the margin', () => {
    const stamp: Word[] = [
      { text: 'Received', box: [20, 210, 30, 250] },
      { text: 'on', box: [20, 197, 30, 207] },
      { text: 'Monday', box: [20, 160, 30, 194] },
    ];
    expect(textsOf([], [...stamp, ...typeset(a, 50, 180)])).toEqual([a, 'Received on Monday']);
  });

  it.each<[string, Box]>([
    ['right', [50, 180, 250, 238]],
    ['bottom', [50, 180, 278, 227]],
  ])('join a paragraph whose box fell short at the %s', (_, box) => {
    const arranged = arrangeRegions([region(box)], page, PAGE, 0);
    expect(arranged[1]).toEqual({ ...region([50, 180, 278, 238]), text: a });
    expect(arranged).toHaveLength(5);
  });

  it('join neither a table nor a region that missed most of a paragraph', () => {
    const words = typeset(a, 50, 180);
    expect(textsOf([region([50, 180, 278, 227], 'table')], words)).toHaveLength(2);
    expect(textsOf([region([50, 180, 278, 191])], words)).toHaveLength(2);
  });
});

describe('on random pages', () => {
  /** Regions and paragraphs anywhere, so they overlap, nest and tie. Some boxes have no area. */
  function randomPage(random: Random): { regions: Region[]; words: Word[] } {
    const at = (end: number): number => 10 * random.integer(end / 10);
    const regions = Array.from({ length: random.integer(15) }, (_, index) => {
      const [x, y] = [at(400), at(650)];
      const label = random.pick(['text', 'title', 'table', 'word']);
      return { label, score: (index + 1) / 20, box: [x, y, x + at(200), y + at(150)] as Box };
    });
    const words = Array.from({ length: random.integer(8) }, (_, index) =>
      typeset(prose(`p${index}w`, 1 + random.integer(6), 1 + random.integer(7)), at(360), at(700)),
    );
    return { regions, words: [...words.flat(), { text: 'dot', box: [90, 90, 90, 90] }] };
  }

  function forAllPages(check: (page: ReturnType<typeof randomPage>, random: Random) => void): void {
    const property = fc.property(fc.nat(), (seed) => {
      const random = new Random(seed);
      check(randomPage(random), random);
    });
    fc.assert(property, { seed: 1, numRuns: 100 });
  }

  it('keeps every region and every word, once, and leaves its input alone', () => {
    forAllPages((page) => {
      const before = structuredClone(page);
      const arranged = arrangeRegions(page.regions, page.words, PAGE, 0);
      const scores = arranged.map(({ score }) => score).filter((score) => score > 0);
      expect(scores.sort((a, b) => a - b)).toEqual(page.regions.map(({ score }) => score));
      const texts = arranged.flatMap(({ text }) => (text ? text.split(/\s/) : []));
      expect(texts.sort()).toEqual(page.words.map(({ text }) => text).sort());
      expect(page).toEqual(before);
    });
  });

  it('does not depend on the order of its input', () => {
    forAllPages(({ regions, words }, random) => {
      const shuffled = arrangeRegions(random.shuffled(regions), random.shuffled(words), PAGE, 0);
      expect(shuffled).toEqual(arrangeRegions(regions, words, PAGE, 0));
    });
  });

  it('does not depend on how the page is turned', () => {
    forAllPages(({ regions, words }, random) => {
      const turns = random.pick([1, 2, 3] as const);
      const turn = <T extends { box: Box }>(item: T): T => ({
        ...item,
        box: turnBox(item.box, PAGE, oppositeTurns(turns)),
      });
      const turned = arrangeRegions(
        regions.map(turn),
        words.map(turn),
        turnSize(PAGE, turns),
        turns,
      );
      expect(turned).toEqual(arrangeRegions(regions, words, PAGE, 0).map(turn));
    });
  });
});

describeWithSharedData('real text layers', () => {
  async function readFirstPage(name: string): Promise<string> {
    const document = await openDocument(sharedPath('real_world_files/pdf_digital', name));
    try {
      const page = await document.page(1);
      const regions = arrangeRegions(
        [],
        await page.textLayer(),
        page,
        (await page.textTurns()) ?? 0,
      );
      return regions.map(({ text }) => text).join('\n');
    } finally {
      await document.close();
    }
  }

  it('carries sentences across three columns, below a masthead', async () => {
    const text = await readFirstPage('federal-register-2020-17221.pdf');
    expect(text).toContain('methods:\n• Federal eRulemaking');
    expect(text).toContain('portion of the\nproposal, explain');
  });

  it('reads a turned table by rows', async () => {
    const text = await readFirstPage('nics-background-checks-2015-11-rotated.pdf');
    expect(text).toMatch(/^Alabama 18,870 .* 71,137$/m);
    expect(text).toMatch(/^Totals .* 2,236,457$/m);
  });
});
