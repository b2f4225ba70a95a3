import { expect, test } from 'vitest';
import { WordPiece } from '../../src/models/docformer/wordpiece.js';
import { cases, tokenizer } from './docformer-fixtures.js';

test.each(['uncased', 'cased'])("%s pieces are Hugging Face's, and never none", (kind) => {
  const wordPiece = new WordPiece(tokenizer.vocabulary, kind === 'uncased');
  cases.tokens.words.forEach((word, i) => {
    const pieces = cases.tokens[kind][i];
    const expected = pieces.length > 0 ? pieces : [wordPiece.unknown];
    expect(wordPiece.encode(word), JSON.stringify(word)).toEqual(expected);
  });
});

test('special tokens are found by name', () => {
  expect(tokenizer).toMatchObject({ unknown: 1, cls: 2, sep: 3, mask: 4 });
  expect(() => new WordPiece(['a', '[CLS]'])).toThrow('has no [SEP]');
});

test('a caller cannot spoil the cache', () => {
  tokenizer.encode('total').push(0);
  expect(tokenizer.encode('total')).toEqual([5]);
});
