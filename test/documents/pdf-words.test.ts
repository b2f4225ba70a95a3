import fc from 'fast-check';
import { expect, test } from 'vitest';
import { inLogicalOrder, spellLigature } from '../../src/documents/pdf/bidi.js';
import { isGarbage } from '../../src/documents/pdf/garbage.js';
import { wordsOf } from '../../src/documents/pdf/words.js';
import { turnBox, turnSize } from '../../src/geometry/box.js';

const FRAME = { width: 2000, height: 100 };
const seeded = { seed: 1 };

/** One line of glyphs, from left to right. */
const glyphsOf = (text, traits = {}) =>
  [...text].map((letter, at) => ({
    text: letter,
    box: [at * 5, 10, at * 5 + 5, 20],
    turns: 0,
    ...traits,
  }));
const textsOf = (glyphs, frame = FRAME) => wordsOf(glyphs, frame).map(({ text }) => text);
const sentences = (letters) =>
  fc.array(fc.string({ unit: fc.constantFrom(...letters), minLength: 1 }), { minLength: 1 });

test('a line splits into its words, whichever way it is turned', () => {
  fc.assert(
    fc.property(sentences('aZ9.é한'), fc.nat(3), (words, turns) => {
      const glyphs = glyphsOf(words.join(' '), { turns: (4 - turns) % 4 });
      for (const glyph of glyphs) glyph.box = turnBox(glyph.box, FRAME, turns);
      expect(textsOf(glyphs, turnSize(FRAME, turns))).toEqual(words);
    }),
    seeded,
  );
});

test('right-to-left words are the same in whatever order they are drawn', () => {
  const drawn = sentences('אבגد').chain((words) => {
    const glyphs = glyphsOf([...words.join(' ')].reverse());
    return fc.tuple(fc.constant(words), fc.shuffledSubarray(glyphs, { minLength: glyphs.length }));
  });
  fc.assert(
    fc.property(drawn, ([words, glyphs]) => {
      expect(textsOf(glyphs)).toEqual(words);
    }),
    seeded,
  );
});

test('reordering loses and repeats nothing', () => {
  fc.assert(
    fc.property(sentences('אבa1.('), (words) => {
      const pieces = words.map((word) => [...word].map((text) => ({ text })));
      const ordered = inLogicalOrder(pieces).flat();
      expect(ordered).toHaveLength(pieces.flat().length);
      expect(new Set(ordered).size).toBe(ordered.length);
    }),
    seeded,
  );
});

test('a Hebrew phrase in an English line is reversed alone', () => {
  expect(textsOf(glyphsOf('he said דג בא twice'))).toEqual(['he', 'said', 'אב', 'גד', 'twice']);
});

test('lam-alef is spelt the same whether or not PDFium reversed it', () => {
  expect(['ال', 'لا', 'fi'].map(spellLigature)).toEqual(['لا', 'لا', 'fi']);
});

test('unmapped glyphs are garbage unless their codes read as text', () => {
  const judge = (text) => {
    const glyphs = glyphsOf(text, { isUnmapped: true });
    return isGarbage(glyphs, wordsOf(glyphs, FRAME));
  };
  expect(judge('7KLV LV D WHVW RI WKH IRQW')).toBe(true);
  expect(judge('This is a test of the font')).toBe(false);
});

test.each([
  ['!"#$ %&\'($ )*+,- ./0 12$3 45#* 6"# 789: ;+<= !"#$ %&\'($ )*+,-', true],
  ['ITEM #12 $1,200.50 +3.5% ** $80.00 -1.2% * $9.99 +0.4% ********', false],
  ['while (count < limit && !done) { total += rows[count] * 2; } // "sum" #1', false],
])('%s is garbage: %s', (text, expected) => {
  expect(isGarbage(glyphsOf(text), wordsOf(glyphsOf(text), FRAME))).toBe(expected);
});
