import { getEventListeners } from 'node:events';
import { createReadStream, readdirSync, readFileSync } from 'node:fs';
import { PassThrough, Readable } from 'node:stream';
import { pathToFileURL } from 'node:url';
import { afterAll, describe, expect, test, vi } from 'vitest';
import { toSharp } from '../../src/documents/raster.js';
import { analyze, Analyzer, InputError, UsageError } from '../../src/index.js';
import { samplePages } from '../../src/tasks/sample-pages.js';
import { TINY_MODEL } from '../pages.js';
import { describeWithSharedData, sharedPath } from '../shared-data.js';

const SAMPLE = 'samples/sample.pdf';
const bytes = readFileSync(SAMPLE);
const collect = (items) => Readable.from(items).toArray();
const openFiles = () => readdirSync('/dev/fd').length;
const reason = new Error('no longer wanted');

const analyzer = new Analyzer({ only: ['words'], pages: '1', models: [TINY_MODEL], threads: 1 });
afterAll(() => analyzer.close());

describe('inputs', () => {
  test('every kind gives the same pages', async () => {
    const { pages } = await analyzer.analyze(SAMPLE);
    const results = await collect(
      analyzer.documents([
        pathToFileURL(SAMPLE),
        new File([bytes], 'upload.pdf'),
        new Uint8Array(bytes).buffer,
        createReadStream(SAMPLE, { highWaterMark: 1000 }),
        new Response(bytes).body,
        (async function* () {
          yield* [bytes.subarray(0, 7), bytes.subarray(7)];
        })(),
      ]),
    );
    const sources = [`${process.cwd()}/${SAMPLE}`, 'upload.pdf', '', '', '', ''];
    expect(results).toEqual(sources.map((source) => ({ source, pages })));
  });

  test('a stream that fails, even before its turn, is reported in its place', async () => {
    const streams = [createReadStream('nowhere.pdf'), createReadStream(SAMPLE, 'utf8')];
    const results = await collect(analyzer.documents([SAMPLE, SAMPLE, ...streams]));
    expect(results.map(({ error }) => error)).toEqual([
      undefined,
      undefined,
      'no such file or folder',
      expect.stringContaining('without an encoding'),
    ]);
    await expect(analyze(createReadStream('nowhere.pdf'), { only: ['words'] })).rejects.toThrow(
      InputError,
    );
  });

  test('an endless stream is refused at the limit of a file', async () => {
    const chunk = Buffer.alloc(1e7);
    const endless = new Readable({ read: () => endless.push(chunk) });
    await expect(analyzer.analyze(endless)).rejects.toThrow('over the limit of 2,000 MB');
    expect(endless.destroyed).toBe(true);
  });

  test('anything else is wrong usage', async () => {
    for (const input of [7, null, {}, [SAMPLE], new URL('data:,text')])
      await expect(analyzer.analyze(input)).rejects.toThrow(UsageError);
  });
});

test('calls made at once each keep to their own options', async () => {
  const calls = [{}, { only: ['class'], pages: '2-3' }, { only: ['class', 'words'], pages: '5' }];
  const together = await Promise.all(calls.map((options) => analyzer.analyze(bytes, options)));
  const shapes = together.map(({ pages }) =>
    pages.map((page) => [page.number, ...Object.keys(page).slice(4)].join()),
  );
  expect(shapes).toEqual([['1,words'], ['2,class', '3,class'], ['5,class,words']]);
  for (const [index, options] of calls.entries())
    expect(await analyzer.analyze(bytes, options)).toEqual(together[index]);
  for (const options of [{ only: [] }, { pages: '0' }, { models: [] }, { signal: {} }])
    await expect(analyzer.analyze(bytes, options)).rejects.toThrow(UsageError);
});

test('a field names the entities of its question and its answer', async () => {
  const { pages } = await analyzer.analyze(SAMPLE, { only: ['entities'], pages: '2' });
  const [{ entities, fields }] = pages;
  expect(fields.length).toBeGreaterThan(1);
  for (const { key, value, entities: link } of fields) {
    expect(entities[link[0]].text).toContain(key);
    expect(entities[link[1]].text).toBe(value);
  }
});

describe('an abort', () => {
  test('before the call starts nothing, and ends the streams', async () => {
    const [signal, stream] = [AbortSignal.abort(reason), createReadStream(SAMPLE)];
    await expect(analyze(stream, { signal, models: ['never-opened'] })).rejects.toBe(reason);
    expect(stream.destroyed).toBe(true);
  });

  test('between pages gives no further page, and closes the files unasked', async () => {
    const expected = await analyzer.analyze(SAMPLE);
    const [controller, before] = [new AbortController(), openFiles()];
    const { signal } = controller;
    const items = analyzer.stream(Array(20).fill(SAMPLE), { signal, pages: '1-' });
    await items.next();
    controller.abort(reason);
    await vi.waitFor(() => expect(openFiles()).toBeLessThanOrEqual(before), 60_000);
    await expect(items.next()).rejects.toBe(reason);
    expect(await analyzer.analyze(SAMPLE)).toEqual(expected);
  });

  test('does not wait for a stream that has stalled', async () => {
    const cancel = vi.fn();
    for (const stream of [new PassThrough(), new ReadableStream({ cancel })]) {
      const signal = AbortSignal.timeout(20);
      await expect(analyzer.analyze(stream, { signal })).rejects.toThrow('timeout');
    }
    await vi.waitFor(() => expect(cancel).toHaveBeenCalled(), 60_000);
  });

  test('during OCR spares another call that waits for the same worker', async () => {
    const [letter] = await samplePages(1200);
    const scan = await toSharp(letter).png().toBuffer();
    const [aborted, other] = await Promise.allSettled([
      collect(analyzer.stream(Array(50).fill(scan), { signal: AbortSignal.timeout(1500) })),
      analyzer.analyze(scan),
    ]);
    expect(aborted.reason.name).toBe('TimeoutError');
    expect(other.value.pages[0].words.map(({ text }) => text)).toContain('Purchasing');
  });

  test('that never comes leaves no listener', async () => {
    const { signal } = new AbortController();
    await analyze(SAMPLE, { only: ['words'], signal });
    expect(getEventListeners(signal, 'abort')).toEqual([]);
  });
});

test('closing ends the calls under way, and refuses new ones', async () => {
  const brief = new Analyzer({ only: ['words'] });
  const stalled = expect(brief.analyze(new PassThrough())).rejects.toThrow('is closed');
  await brief.close();
  await stalled;
  await expect(brief.analyze(SAMPLE)).rejects.toThrow('is closed');
});

describeWithSharedData('a locked PDF', () => {
  test("opens with one call's password, which the next call does not get", async () => {
    const locked = sharedPath('real_world_files/pdf_digital/password-example.pdf');
    const { pages } = await analyzer.analyze(locked, { password: 'test' });
    expect(pages[0].words.length).toBeGreaterThan(10);
    await expect(analyzer.analyze(locked)).rejects.toThrow(/pdf: .*password/);
  });
});
