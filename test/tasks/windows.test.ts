import fc from 'fast-check';
import { expect, test } from 'vitest';
import { entitiesOfTags } from '../../src/metrics/entities.js';
import { windowsOver } from '../../src/tasks/docformer/windows.js';
import { entitiesOf, groupsOf, linksOf } from '../../src/tasks/extract/decoding.js';
import { lessonFeeds } from '../../src/tasks/extract/lessons.js';
import { readWords, sharesOf } from '../../src/tasks/extract/readings.js';

const LABELS = ['q', 'a'];
const CONFIG = { labels: LABELS, fields: [] };
const TAGS = ['O', 'B-q', 'I-q', 'B-a', 'I-a'];
const seeded = { seed: 1, numRuns: 100 };

test('windows fit, overlap, and between them speak for each word once', () => {
  const holds = (lengths) => {
    const windows = windowsOver(lengths, 510);
    const piecesIn = (start, end) =>
      lengths.slice(start, end).reduce((sum, length) => sum + length, 0);
    windows.forEach(({ start, end }, at) => {
      expect(piecesIn(start, end)).toBeLessThanOrEqual(510);
      if (at > 0) expect(piecesIn(start, windows[at - 1].end)).toBeGreaterThan(128 - 24);
    });
    const spoken = sharesOf(windows).flatMap(({ start, end }, at) => {
      expect(start >= windows[at].start && end <= windows[at].end).toBe(true);
      return Array.from({ length: end - start }, (_, offset) => start + offset);
    });
    expect(spoken).toEqual([...lengths.keys()]);
  };
  fc.assert(
    fc.property(fc.array(fc.integer({ min: 1, max: 24 }), { maxLength: 400, size: 'max' }), holds),
    seeded,
  );
});

test("without pointers, tags decode as by seqeval's rule", () => {
  const agrees = (tags) => {
    const readings = tags.map((tag) => ({
      tags: Float32Array.from(TAGS, (name) => Number(name === tag)),
      questions: [],
    }));
    const found = entitiesOf(groupsOf(readings)).map(({ classIndex, words }) => ({
      label: LABELS[classIndex],
      words,
    }));
    expect(found).toEqual(entitiesOfTags(tags));
  };
  fc.assert(fc.property(fc.array(fc.constantFrom(...TAGS), { maxLength: 20 }), agrees), seeded);
});

test('a model that answers as it is taught gives back interleaved entities and their links, across windows', async () => {
  const entities = [
    { label: 'q', words: [0, 1, 4] },
    { label: 'a', words: [2, 5, 6] },
    { label: 'q', words: [7, 8, 9] },
    { label: 'a', words: [10] },
    { label: 'q', words: [11] },
  ];
  const page = {
    entities,
    links: [
      [0, 1],
      [2, 3],
      [4, 3],
    ],
  };
  const windows = [
    { start: 0, end: 10 },
    { start: 4, end: 12 },
  ];
  const readings = await readWords({ windows, feeds: () => ({}) }, async (_, window) => {
    const { allowedTags, previousWords, questionWords } = lessonFeeds(page, window, CONFIG, []);
    return { tags: allowedTags, previous: previousWords, questions: questionWords };
  });
  const found = entitiesOf(groupsOf(readings));
  expect(found.map(({ classIndex, words }) => ({ label: LABELS[classIndex], words }))).toEqual(
    entities,
  );
  expect(linksOf(found, readings).map(({ question, answer }) => [question, answer])).toEqual(
    page.links,
  );
});

test('a word outside every entity may be of a label that its page is not known to lack', () => {
  const { allowedTags } = lessonFeeds(
    { entities: [{ label: 'q', words: [1] }], links: [] },
    { start: 0, end: 2 },
    CONFIG,
    ['a'],
  );
  expect([...allowedTags.data]).toEqual([1, 0, 0, 1, 1, 0, 1, 0, 0, 0]);
});

test('of several places of one value, any may be the one, and a field with none is nowhere', () => {
  const config = { labels: LABELS, fields: LABELS.map((label) => ({ label, isRepeated: false })) };
  const page = { entities: [0, 2].map((word) => ({ label: 'q', words: [word] })), links: [] };
  const { allowedTags, valuePlaces } = lessonFeeds(page, { start: 0, end: 3 }, config, []);
  expect([...allowedTags.data.subarray(0, 10)]).toEqual([1, 1, 0, 0, 0, 1, 0, 0, 0, 0]);
  expect([...valuePlaces.data]).toEqual([1, 0, 1, 0, 0, 0, 0, 1]);
});
