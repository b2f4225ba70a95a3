import { expect, test } from 'vitest';
import { WordPiece } from '../../src/models/docformer/wordpiece.js';
import { checkSpelling } from '../../src/tasks/docformer/spelling.js';

const SPECIAL = ['[PAD]', '[UNK]', '[CLS]', '[SEP]', '[MASK]'];
const letterByLetter = (text) => [...new Set(text)].flatMap((letter) => [letter, `##${letter}`]);
const pageOf = (text) => Array(4).fill({ text, box: [0, 0, 1, 1] });
const checking = (text, pieces, lowerCase) => () =>
  checkSpelling(pageOf(text), new WordPiece([...SPECIAL, ...pieces], lowerCase));

test.each([
  ['имена', letterByLetter('имена'), true],
  ['서명', letterByLetter('서명'.normalize('NFD')), true],
  ['发票', ['name'], true],
])(
  '%s is refused by a vocabulary that has only its letters, or not even those',
  (text, pieces, lowerCase) => {
    expect(checking(text, pieces, lowerCase)).toThrow('cannot spell 4 of its 4 words');
  },
);

test.each([
  ['имена', ['име', '##на']],
  ['서명', letterByLetter('서명')],
  ['发票', ['发', '票']],
  ['xq', letterByLetter('xq')],
])('%s is spelt by a vocabulary that is made for it', (text, pieces) => {
  expect(checking(text, pieces, false)).not.toThrow();
});
