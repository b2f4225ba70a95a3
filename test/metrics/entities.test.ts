import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { entitiesOfTags, entityKey, scoreSets, valueKey } from '../../src/metrics/entities.js';

const cases = JSON.parse(
  readFileSync(new URL('../fixtures/entity-scores.json', import.meta.url), 'utf8'),
);
const keyed = (tags) =>
  entitiesOfTags(tags.split(' ')).map(({ label, words }) => ({ label, key: entityKey(words) }));
const near = (numbers) => numbers.map((value) => expect.closeTo(value, 12));

test.for(cases)('scores agree with seqeval (%#)', ({ truths, found, pooled, classes }) => {
  const scores = scoreSets(
    truths.map((tags, page) => ({ truths: keyed(tags), found: keyed(found[page]) })),
  );
  expect([scores.precision, scores.recall, scores.f1]).toEqual(near(pooled));
  for (const [label, wanted] of Object.entries<number[]>(classes)) {
    const { precision, recall, f1, expected } = scores.classes[label];
    expect([precision, recall, f1, expected]).toEqual(near(wanted));
  }
});

test('things are compared as multisets, within their own sample', () => {
  const party = { label: 'party', key: 'acme' };
  const scores = scoreSets([
    { truths: [party], found: [party, party] },
    { truths: [party], found: [{ label: 'term', key: 'acme' }] },
  ]);
  expect(scores).toEqual({
    precision: 1 / 3,
    recall: 1 / 2,
    f1: 2 / 5,
    classes: {
      party: { expected: 2, precision: 0.5, recall: 0.5, f1: 0.5 },
      term: { expected: 0, precision: 0, recall: 0, f1: 0 },
    },
  });
});

test('nothing scores 0', () => {
  expect(scoreSets([])).toEqual({ precision: 0, recall: 0, f1: 0, classes: {} });
});

test('keys ignore order, case and spaces', () => {
  expect(entityKey([10, 2])).toBe(entityKey([2, 10]));
  expect(entityKey([1, 2])).not.toBe(entityKey([12]));
  expect(valueKey('RM 9.00')).toBe(valueKey('rm9.00'));
  expect(valueKey('9.00')).not.toBe(valueKey('900'));
});
