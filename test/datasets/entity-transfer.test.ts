import { expect, test } from 'vitest';
import type { EntityPage } from '../../src/datasets/entities/labels.js';
import { labelAreas, reorderWords, transferLabels } from '../../src/datasets/entities/transfer.js';
import type { Word } from '../../src/documents/page.js';

const word = (text, x1, x2, y = 0): Word => ({ text, box: [x1, y, x2, y + 10] });
const truth: EntityPage = {
  page: 1,
  width: 200,
  height: 100,
  words: [
    word('Title', 0, 50, 50),
    word('Name:', 0, 30),
    word('Ann', 40, 60),
    word('Lee', 0, 30, 20),
    word('note', 100, 130),
  ],
  entities: [
    { label: 'header', words: [0] },
    { label: 'question', words: [1] },
    { label: 'answer', words: [2, 3] },
  ],
  links: [[1, 2]],
};

test('other words take the entity that they overlap most, in its order', () => {
  const words = [
    word('Lee', 1, 29, 21),
    word('Na', 0, 14),
    word('me:A', 15, 44),
    word('nn', 45, 60),
    word('note', 55, 130),
    word('speck', 0, 50, 59),
  ];
  expect(transferLabels(truth, words)).toEqual({
    ...truth,
    words,
    entities: [
      { label: 'question', words: [1, 2] },
      { label: 'answer', words: [3, 0] },
    ],
    links: [[0, 1]],
  });
});

test('the same words change nothing, and none leave nothing', () => {
  expect(transferLabels(truth, truth.words)).toEqual(truth);
  expect(transferLabels(truth, [])).toMatchObject({ entities: [], links: [] });
});

test('areas label the words in them, the innermost first, on their own page', () => {
  const { entities, links } = labelAreas(
    truth,
    [
      { page: 2, label: 'header', box: [0, 0, 200, 100] },
      { page: 1, label: 'answer', box: [0, 0, 70, 32] },
      { page: 1, label: 'question', box: [0, 0, 32, 12] },
    ],
    [
      [2, 1],
      [0, 1],
    ],
  );
  expect(entities).toEqual([
    { label: 'answer', words: [2, 3] },
    { label: 'question', words: [1] },
  ]);
  expect(links).toEqual([[1, 0]]);
});

test('entities follow their words into another order', () => {
  const page = reorderWords(truth, [4, 3, 2, 1, 0]);
  const texts = page.entities.map(({ words }) => words.map((index) => page.words[index].text));
  expect(texts).toEqual([['Title'], ['Name:'], ['Ann', 'Lee']]);
  expect(page.links).toEqual(truth.links);
});
