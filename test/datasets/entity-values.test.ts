import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { fieldKindOf, fieldKindSchema, valueOf } from '../../src/datasets/entities/fields.js';
import { matchValues } from '../../src/datasets/entities/values.js';
import type { Word } from '../../src/documents/page.js';

const wordsOf = (text): Word[] => text.split(' ').map((text) => ({ text, box: [0, 0, 1, 1] }));

/** Each entity as `label=text`. */
function labelled(text, values) {
  const words = wordsOf(text);
  return matchValues([words], values).entities[0].map(
    (entity) => `${entity.label}=${entity.words.map((word) => words[word].text).join(' ')}`,
  );
}

describe('matchValues', () => {
  test.for([
    ['Acme Ltd', 'from ACME LTD, and acme ltd.', ['ACME LTD,', 'acme ltd.']],
    ['Müller & Co.', 'MULLER &CO . x', ['MULLER &CO .']],
    ['Ann', 'Annual Joanna', []],
    ['北京', '地址:北京市', ['地址:北京市']],
    ['€', 'in € only', ['€']],
    ['INV-7', 'No:INV-7 INV-77', ['No:INV-7']],
    ['1/2', '12 1.2 1/2', ['1/2']],
    ['00123', '123 00123', ['00123']],
    ['12345678', 'account 1234 5678', ['1234 5678']],
    ['31.80', 'RM31.80 131.80 31.805 1,031.80 31,80 x 31. 80', ['RM31.80', '31,80', '31. 80']],
    ['RM 31.80', 'total RM 31.80', ['RM 31.80']],
    ['1234.5', '1,234.50 x 1.234,50 x 1 234,50 x 12345', ['1,234.50', '1.234,50', '1 234,50']],
    ['1250', '1,250 and 1,250.00', ['1,250', '1,250.00']],
    ['9.00', '9 x 9.000 x -9.00 x 9.00% x 9.00', ['9.00']],
    ['9.00', 'total 9', ['9']],
    ['0', 'due 0.00 of 10', ['0.00']],
    ['21', '21/11/16 10:21', []],
    ['21/11/16', 'DATE:21/11/16 and 21-11-2016', ['DATE:21/11/16']],
    ['21/11/16', 'on 21 Nov 2016', ['21 Nov 2016']],
    ['21/11/2016', 'on 22/11/2016', []],
    ['2017-03-05', 'March 5, 2017 or 05/03/2017', ['March 5, 2017', '05/03/2017']],
    ['2017-03-05', 'this 5th day of March, 2017, or 3/5/17', ['5th day of March, 2017,', '3/5/17']],
    ['2017-03-05T00:00:00', 'am 5. März 2017', ['5. März 2017']],
    ['3 years', 'for three (3) years, not 13 years or 3 months', ['three (3) years,']],
    ['24 months', 'a twenty-four month term', ['twenty-four month']],
    ['Popular Book Co', 'at POPULAR BOOL C0 today', ['POPULAR BOOL C0']],
    ['Popular Book Co', 'at POPULAR FOOD INC today', []],
    ['Acme', 'Acne', []],
    [
      '12 High Street, Little Snoring, Norfolk',
      'To: 12 High Street Invoice 77 Little Snoring Date Norfolk UK',
      ['12 High Street Little Snoring Norfolk'],
    ],
  ] as [string, string, string[]][])('%s in "%s"', ([value, text, places]) => {
    expect(labelled(text, { f: [value] })).toEqual(places.map((place) => `f=${place}`));
  });

  test('the longer of two overlapping values wins', () => {
    const values = { state: ['Delaware'], party: ['Delaware Mills'] };
    expect(labelled('Delaware Mills of Delaware', values)).toEqual([
      'party=Delaware Mills',
      'state=Delaware',
    ]);
  });

  test('fields with one value share its places, by their names if those are printed', () => {
    const values = { total: ['9.00'], subtotal: ['9.00'] };
    expect(labelled('Subtotal 9.00 Total: 9.00', values)).toEqual(['subtotal=9.00', 'total=9.00']);
    expect(labelled('9.00 x 9.00', values)).toEqual(['total=9.00', 'subtotal=9.00']);
  });

  test('it says what is missing, and on which page the rest is', () => {
    expect(matchValues([[], wordsOf('a b')], { f: ['b', 'z', ''] })).toEqual({
      entities: [[], [{ label: 'f', words: [1] }]],
      missing: [{ field: 'f', value: 'z' }],
    });
  });

  const text = fc.string({
    unit: fc.constantFrom(...'ab1290.,-/:$é½'),
    minLength: 1,
    maxLength: 7,
  });
  const page = fc.array(text, { minLength: 1, maxLength: 30 });

  test('no word is in two entities, and each field is labelled or missing', () => {
    const value = fc.array(text, { minLength: 1, maxLength: 6 }).map((parts) => parts.join(' '));
    const property = fc.property(page, fc.array(value, { maxLength: 4 }), (texts, list) => {
      const values = Object.fromEntries(list.map((one, index) => [`f${index}`, [one]]));
      const { entities, missing } = matchValues([wordsOf(texts.join(' '))], values);
      const words = entities[0].flatMap((entity) => entity.words);
      expect(new Set(words).size).toBe(words.length);
      expect(words.every((word) => word in texts)).toBe(true);
      const found = new Set(entities[0].map(({ label }) => label));
      expect([...found, ...missing.map(({ field }) => field)].sort()).toEqual(Object.keys(values));
    });
    fc.assert(property, { seed: 1, numRuns: 500 });
  });

  test('any run of words is found', () => {
    const property = fc.property(page, fc.nat(), fc.integer({ min: 1, max: 4 }), (texts, at, n) => {
      const value = texts.slice(at % texts.length, (at % texts.length) + n).join(' ');
      expect(matchValues([wordsOf(texts.join(' '))], { f: [value] }).missing).toEqual([]);
    });
    fc.assert(property, { seed: 2, numRuns: 2000 });
  });

  test('an amount is found as any country writes it', () => {
    const locale = fc.constantFrom('en-US', 'de-DE', 'fr-FR', 'de-CH', 'en-IN');
    const property = fc.property(fc.nat(1e10), locale, (cents, locale) => {
      const printed = (cents / 100).toLocaleString(locale, { minimumFractionDigits: 2 });
      const values = { f: [String(cents / 100)] };
      expect(labelled(`Total ${printed} due`, values)).toEqual([`f=${printed}`]);
    });
    fc.assert(property, { seed: 3, numRuns: 300 });
  });

  test('a hundred pages are searched for a misread value', () => {
    const pages = Array.from({ length: 100 }, () => wordsOf('the parties agree '.repeat(170)));
    pages[80] = wordsOf('signed by Consolidated Wldgets Incorporated');
    const { entities } = matchValues(pages, { party: ['Consolidated Widgets Incorporated'] });
    expect(entities.flat()).toEqual([{ label: 'party', words: [2, 3, 4] }]);
    expect(entities[80]).toHaveLength(1);
  });
});

describe('valueOf', () => {
  test.for([
    [['25/12/2018', '1 MAR 18'], 'DATE:21/11/16', '21/11/16'],
    [['25/12/2018'], '21/11/2016-10:30', '21/11/2016'],
    [['2018-12-25'], '5th day of March, 2017,', '2017-03-05'],
    [['2018-12-25'], '05/03/2017', '2017-03-05'],
    [['2018-12-25'], '03/25/2017', '2017-03-25'],
    [['2 years'], 'one (1) year.', '1 year'],
    [['9.00'], 'RM31.80', '31.80'],
    [['9.00'], 'Rs.1,031.80', '1,031.80'],
    [['9.00'], '31,80', '31.80'],
    [['9.00'], '31. 80', '31.80'],
    [['9.00'], '-$5.00', '-5.00'],
    [['9.00'], 'TOTAL-5.00', '5.00'],
    [['9.00', '8,50'], '31,80', '31,80'],
    [['$9.00'], 'Total:$31.80', '$31.80'],
    [['9,00 €'], '31,80 €', '31,80 €'],
    [['9.00'], 'n/a', 'n/a'],
    [['INV-12'], 'No:INV-7', 'INV-7'],
    [['INV-12'], '(INV-7),', 'INV-7'],
    [['INV-12'], 'No:INV-7/2', 'INV-7/2'],
    [['Acme Ltd'], 'Name:Bolt Inc,', 'Bolt Inc'],
    [['Acme Inc.'], 'Bolt Inc.', 'Bolt Inc.'],
  ] as [string[], string, string][])('like %j, "%s" is "%s"', ([values, text, value]) => {
    const kind = fieldKindSchema.parse(JSON.parse(JSON.stringify(fieldKindOf(values))));
    expect(valueOf(text, kind)).toBe(value);
  });

  test('matched spellings tell the order of day and month, and which signs are kept', () => {
    const dates = fieldKindOf(['2018-12-25'], [{ value: '2018-12-25', text: '12/25/18' }]);
    expect(valueOf('05/03/2017', dates)).toBe('2017-05-03');
    const amounts = fieldKindOf(['1.00', '2.00', '$3.00'], [{ value: '$3.00', text: '$3.00' }]);
    expect(['$4.00', 'RM4.00'].map((text) => valueOf(text, amounts))).toEqual(['$4.00', '4.00']);
  });
});
