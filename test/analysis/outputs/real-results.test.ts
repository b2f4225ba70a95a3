import { readFileSync } from 'node:fs';
import { DomUtils, parseDocument } from 'htmlparser2';
import sharp from 'sharp';
import { beforeAll, expect, test } from 'vitest';
import { z } from 'zod';
import { analyze } from '../../../src/analysis/analyzer.js';
import { toHtmlWithFigures, toMarkdown } from '../../../src/analysis/outputs/index.js';
import { documentResultSchema, resultJsonSchema } from '../../../src/analysis/result-schema.js';
import { describeWithSharedData, sharedPath } from '../../shared-data.js';
import { renderMarkdown } from './typeset.js';

const SAMPLE = 'samples/sample.pdf';
const published = JSON.parse(readFileSync('docs/result.schema.json', 'utf8'));

test('the published schema is current: `npx tsx recipes/result-schema.ts` writes it', () => {
  expect(published).toEqual(resultJsonSchema());
});

test('the schema describes all of a real result, and refuses a wrong one', async () => {
  const result = await analyze(SAMPLE, { pages: '2', threads: 1 });
  expect(result.pages[0].fields.length).toBeGreaterThan(0);
  result.pages.push({ number: 3, error: 'it is torn' });
  // Parsing drops whatever the schema does not name.
  expect(documentResultSchema.parse(result)).toEqual(result);
  const accepts = (value) => z.fromJSONSchema(published).safeParse(value).success;
  expect([result, { source: 'a.pdf', error: 'it is empty' }].map(accepts)).toEqual([true, true]);
  result.pages[0].words[0].box.pop();
  expect([result, { source: 'a.pdf' }].map(accepts)).toEqual([false, false]);
});

test("HTML embeds a figure that is cut from the document's bytes", async () => {
  const bytes = readFileSync(SAMPLE);
  const result = await analyze(bytes, { only: ['regions', 'words'], pages: '5', threads: 1 });
  const [, data] = /src="data:image\/jpeg;base64,([^"]+)"/.exec(
    await toHtmlWithFigures(result, bytes),
  );
  const picture = sharp(Buffer.from(data, 'base64'));
  const { width, height } = await picture.metadata();
  const { box } = result.pages[0].regions.find(({ label }) => label === 'figure');
  expect(width / height).toBeCloseTo((box[2] - box[0]) / (box[3] - box[1]), 0);
  expect((await picture.stats()).channels[0].stdev).toBeGreaterThan(20);
});

describeWithSharedData('the Federal Register, in three columns', () => {
  let result, text;
  beforeAll(async () => {
    const path = sharedPath('real_world_files/pdf_digital/federal-register-2020-17221.pdf');
    result = await analyze(path, { only: ['regions', 'words'], threads: 1 });
    text = DomUtils.textContent(parseDocument(renderMarkdown(toMarkdown(result))));
  }, 120_000);

  /** Less the running head, the printer's foot and the stamps up the sides. */
  const bodyOf = ({ words }) =>
    words.filter(({ box }) => box[1] > 50 && box[3] < 755 && box[0] > 30 && box[2] < 585);
  const lettersOf = (words) => words.match(/\p{L}/gu).join('');

  test('has every letter of the body, and no other', () => {
    const sorted = (words) => [...lettersOf(words)].sort().join('');
    const body = result.pages.flatMap(bodyOf).map((word) => word.text);
    expect(sorted(text.replace(/Figure on page \d+/g, '')) === sorted(body.join(' '))).toBe(true);
    expect(text).not.toMatch(/VerDate|jbell|GPH|4770\d/);
  });

  test('reads down each column in turn, and on to the next page', () => {
    // These pages have three columns and nothing across them. Smaller type is a footnote.
    const columns = result.pages.slice(0, 4).flatMap((page) =>
      [0, 1, 2].map((column) =>
        bodyOf(page)
          .filter(({ box }) => box[3] - box[1] > 10 && box[3] - box[1] < 11)
          .filter(({ box }) => Math.floor((box[0] - 40) / 177) === column)
          .sort((a, b) =>
            Math.abs(a.box[3] - b.box[3]) > 4 ? a.box[3] - b.box[3] : a.box[0] - b.box[0],
          )
          .map((word) => word.text),
      ),
    );
    const letters = lettersOf(text);
    let place = 0;
    for (const word of columns.flat().filter((own) => /\p{L}/u.test(own))) {
      const found = letters.indexOf(lettersOf(word), place);
      expect(found, word).toBeGreaterThanOrEqual(0);

      place = found + lettersOf(word).length;
    }
    // A word out of its order would have been found further on, and taken the rest with it.
    expect(letters.slice(place)).toMatch(/^BoeingSpecialAttentionServiceBulletindatedJuly/);
  });

  test.each([
    'a specific portion of the proposal, explain the reason',
    'takeoff from Soekarno-Hatta International Airport',
    'airspeed disagree alert, and altitude disagree alert',
    'the FAA also proposes to require operators',
    'such as the airplane’s altitude and airspeed',
  ])('joins "%s" across its break', (sentence) => expect(text).toContain(sentence));
});
