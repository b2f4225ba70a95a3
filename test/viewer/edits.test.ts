import fc from 'fast-check';
import { expect, test } from 'vitest';
import { correctionSchema } from '../../src/server/corrections/correction.js';
import { dragged } from '../../src/viewer/state/boxes.js';
import { contentOf } from '../../src/viewer/state/content.js';
import { withEntity, wordsSpelling } from '../../src/viewer/state/edits.js';

const PAGE = { width: 600, height: 800 };
const words = 'Name: Acme Date: today Name: Oxbow'
  .split(' ')
  .map((text, at) => ({ text, box: [50 * at, 0, 50 * at + 40, 10] }));
const FORM = {
  ...PAGE,
  words,
  entities: ['question', 'answer', 'question', 'answer'].map((label, at) => ({
    label,
    words: [at],
  })),
  links: [
    [0, 1],
    [2, 3],
  ],
};

test('a dragged box stays on the page and the right way round, and a moved one keeps its size', () => {
  const grips = fc.constantFrom('n', 's', 'w', 'e', 'nw', 'ne', 'sw', 'se', 'nswe');
  const distance = fc.integer({ min: -2000, max: 2000 });
  fc.assert(
    fc.property(grips, distance, distance, (grip, dx, dy) => {
      const [x1, y1, x2, y2] = dragged([100, 200, 250, 230], grip, [dx, dy], PAGE);
      expect(0 <= x1 && x1 <= x2 && x2 <= 600 && 0 <= y1 && y1 <= y2 && y2 <= 800).toBe(true);
      if (grip === 'nswe') expect([x2 - x1, y2 - y1]).toEqual([150, 30]);
    }),
    { seed: 1 },
  );
});

test('any row of edits to entities leaves a correction that the server takes', () => {
  const entity = fc.record({
    label: fc.constantFrom('question', 'answer', 'header'),
    words: fc.subarray([...words.keys()]),
  });
  fc.assert(
    fc.property(fc.array(fc.tuple(fc.nat(), entity)), (edits) => {
      let correction = FORM;
      for (const [pick, entity] of edits) {
        const index = pick % (correction.entities.length + 1);
        correction = { ...FORM, ...withEntity(contentOf(undefined, correction), index, entity) };
        const { links, entities } = correctionSchema.parse(correction);
        for (const link of links)
          expect(link.map((end) => entities[end].label)).toEqual(['question', 'answer']);
      }
    }),
    { seed: 1 },
  );
});

test('the other links keep their ends when an entity goes, and the fields follow them', () => {
  const edit = withEntity(contentOf(undefined, FORM), 0, { label: 'question', words: [] });
  expect(contentOf(undefined, { ...FORM, ...edit }).fields).toEqual([
    { key: 'Date', value: 'today', score: 1, entities: [1, 2] },
  ]);
});

test('typed words are found where no entity has them yet', () => {
  const content = contentOf(undefined, FORM);
  expect(
    ['name', 'date: TODAY', 'oxbow ltd'].map((phrase) => wordsSpelling(content, phrase)),
  ).toEqual([[4], [2, 3], []]);
});
