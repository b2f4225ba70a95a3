import { once } from 'node:events';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { Readable } from 'node:stream';
import { json } from 'node:stream/consumers';
import { PDFDocument } from 'pdf-lib';
import sharp from 'sharp';
import { beforeAll, describe, expect, test } from 'vitest';
import { z } from 'zod';
import { toMarkdown } from '../../src/analysis/outputs/index.js';
import { analyze } from '../../src/index.js';
import { checkExposure } from '../../src/server/guards.js';
import { pagewise } from '../command.js';
import { scratchFolder } from '../scratch.js';
import { describeWithSharedData, sharedPath } from '../shared-data.js';
import { isRunning, SAMPLE, serve, until } from './serving.js';

const scratch = scratchFolder();
const WORKER = 'workers/main.js';
let server, expected, longPdf;

const linesOf = async (response) => (await response.text()).trim().split('\n').map(JSON.parse);
const loadIs = (wanted, of = server) =>
  until(async () => {
    const { running, waiting } = await of.get('/health');
    return running === wanted.running && waiting === wanted.waiting;
  });

async function pdfOfPages(count) {
  const pdf = await PDFDocument.create();
  for (let page = 1; page <= count; page++)
    pdf.addPage([200, 100]).drawText(`Page ${page}`, { x: 20, y: 40 });
  return pdf.save();
}

beforeAll(async () => {
  server = await serve(scratch('corrections'), ['--queue', '1', '--max-megabytes', '1']);
  expected = await analyze(SAMPLE, { pages: '2', threads: 1 });
  longPdf = await pdfOfPages(2000);
});

describe('results', () => {
  test("are the library's, and nothing is kept", async () => {
    const response = await server.analyze('pages=2&name=a.pdf');
    expect(await response.json()).toEqual({ ...expected, source: 'a.pdf' });
    expect(existsSync(scratch('corrections'))).toBe(false);
  });

  test('come in other formats', async () => {
    const markdown = await server.analyze('pages=2&format=markdown');
    expect(markdown.headers.get('Content-Type')).toBe('text/markdown; charset=utf-8');
    const { class: _, entities, fields, ...text } = expected.pages[0];
    expect([_, entities, fields]).not.toContain(undefined);
    expect(await markdown.text()).toBe(toMarkdown({ source: '', pages: [text] }));
    const html = await server.analyze('pages=5&format=html');
    expect(await html.text()).toContain('src="data:image/');
    const png = await server.analyze('pages=1&format=png');
    expect((await sharp(await png.arrayBuffer()).metadata()).format).toBe('png');
  });

  test('come page by page', async () => {
    const lines = await linesOf(await server.analyze('only=words&pages=2-3&format=pages'));
    expect(lines).toMatchObject([
      { index: 0, count: 2, page: { number: 2, words: expected.pages[0].words } },
      { index: 1, count: 2, page: { number: 3 } },
    ]);
  });

  test('are as the OpenAPI description says', async () => {
    const { paths, components } = await server.get('/openapi.json');
    const check = async (operation, response) => {
      const { schema } = operation.responses[response.status].content['application/json'];
      const whole = JSON.stringify({ ...schema, $defs: components.schemas });
      const parser = z.fromJSONSchema(JSON.parse(whole.replaceAll('components/schemas', '$defs')));
      const body = await response.json();
      expect(parser.parse(body)).toEqual(body);
      expect(parser.safeParse({ source: 1 }).success).toBe(false);
    };
    await check(paths['/health'].get, await server.call('/health'));
    const { post } = paths['/v1/analyze'];
    for (const query of ['pages=2', 'pages=9', 'only=all'])
      await check(post, await server.analyze(query));
    const formats = post.parameters.find(({ name }) => name === 'format').schema.enum;
    for (const format of formats) {
      const { status, headers } = await server.analyze(`pages=3&format=${format}`);
      expect(status).toBe(200);
      expect(Object.keys(post.responses[200].content)).toContain(
        headers.get('Content-Type').split(';')[0],
      );
    }
  });
});

describe('bad requests', () => {
  test.each([
    ['only=everything', SAMPLE, 400, /only/],
    ['pages=3-1', SAMPLE, 400, /not a list of pages/],
    ['format=docx', SAMPLE, 400, /format/],
    ['model=layout', SAMPLE, 400, /model/],
    ['password=secret', SAMPLE, 400, /password/],
    ['format=markdown&only=class', SAMPLE, 400, /needs words/],
    ['format=png', SAMPLE, 400, /one page/],
    ['pages=9', SAMPLE, 422, /the last page is 5/],
    ['', '', 422, /empty/],
    ['format=pages', 'plain text', 422, /not a PDF or an image/],
    ['', SAMPLE.subarray(0, 3000), 422, /PDF/],
    ['', new FormData(), 415, /--data-binary/],
  ])('%s with a bad part is refused with the cause (%#)', async (query, body, status, cause) => {
    const response = await server.analyze(query, body);
    expect([response.status, (await response.json()).error]).toEqual([
      status,
      expect.stringMatching(cause),
    ]);
  });

  test('an image whose pixels are cut off is refused', async () => {
    const create = { width: 300, height: 300, channels: 3, noise: { type: 'gaussian' } };
    const png = await sharp({ create }).png().toBuffer();
    expect((await server.analyze('only=class', png.subarray(0, 5000))).status).toBe(422);
  });

  test('a stated length over the limit is refused with no byte sent', async () => {
    for (const asks of [{}, { Expect: '100-continue' }]) {
      const { sent, answer } = server.open('/v1/analyze', { 'Content-Length': 1_000_001, ...asks });
      let wasInvited = false;
      sent.on('continue', () => (wasInvited = true));
      expect([(await answer).statusCode, wasInvited]).toEqual([413, false]);
      sent.destroy();
    }
  });

  test('a client that asks first is told to send', async () => {
    const { sent, answer } = server.open('/v1/analyze?only=words', { Expect: '100-continue' });
    sent.on('continue', () => sent.end(SAMPLE));
    expect((await json(await answer)).pages).toHaveLength(5);
  });

  test('a chunked body is refused once past the limit, before its end', async () => {
    const { sent, answer } = server.open('/v1/analyze', {});
    sent.write(Buffer.alloc(1_000_001));
    expect((await answer).statusCode).toBe(413);
    sent.destroy();
  });
});

describeWithSharedData('a locked PDF', () => {
  test('opens with the password in a header, for that request alone', async () => {
    const file = readFileSync(sharedPath('real_world_files/pdf_digital/password-example.pdf'));
    const ask = async (headers) =>
      (await server.analyze('only=words&pages=1', file, { headers })).json();
    expect((await ask({ 'X-PDF-Password': 'te%73t' })).pages[0].words).not.toEqual([]);
    expect((await ask({})).error).toMatch(/locked.*X-PDF-Password/);
    expect((await ask({ 'X-PDF-Password': '100%' })).error).toMatch(/percent-encode/);
  });
});

describe('who may ask', () => {
  const statusWith = async (headers, of = server, path = '/viewer/overview') => {
    const { sent, answer } = of.open(path, headers, 'GET');
    sent.end();
    return (await answer).resume().statusCode;
  };

  test('only its own names and its own pages', async () => {
    expect(await statusWith({ Host: 'localhost:9000', Origin: 'http://localhost:9000' })).toBe(200);
    expect(await statusWith({ Host: 'other.example' })).toBe(403);
    expect(await statusWith({ Host: 'localhost.other.example' })).toBe(403);
    for (const Origin of ['http://other.example', 'http://127.0.0.1:1', 'null'])
      expect(await statusWith({ Origin })).toBe(403);
  });

  test('every answer forbids what is not its own', async () => {
    for (const path of ['/', '/nothing']) {
      const { headers } = await server.call(path);
      expect(headers.get('Content-Security-Policy')).toMatch(
        /^default-src 'none'; script-src 'self';/,
      );
      expect(headers.get('Access-Control-Allow-Origin')).toBeNull();
    }
  });

  test('any address or name beyond loopback needs a token', async () => {
    const exposing = (host, token) => () => checkExposure({ host, allowedHosts: [], token });
    for (const host of ['0.0.0.0', '::', '192.0.2.1', '127.example']) {
      expect(exposing(host)).toThrow('needs a token');
      expect(exposing(host, 'given')).not.toThrow();
    }
    for (const host of ['localhost', '127.0.0.2', '::1']) expect(exposing(host)).not.toThrow();
    const { code, stderr } = await pagewise(['serve', '--allow-host', 'docs.example']);
    expect([code, stderr]).toEqual([2, expect.stringContaining('needs a token')]);
  });

  test('a token from the environment guards all but the viewer itself and /health', async () => {
    const env = { ...process.env, PAGEWISE_TOKEN: 'right' };
    const guarded = await serve(scratch('guarded'), ['--allow-host', 'docs.example'], { env });
    const holder = { Authorization: 'Bearer right' };
    expect((await guarded.analyze('')).status).toBe(401);
    expect(await statusWith({ Authorization: 'Bearer wrong' }, guarded)).toBe(401);
    expect(await statusWith(holder, guarded)).toBe(200);
    expect(await statusWith({ ...holder, Origin: 'https://docs.example' }, guarded)).toBe(200);
    expect(await statusWith({ ...holder, Host: 'docs.example' }, guarded)).toBe(200);
    expect(await statusWith({ ...holder, Host: 'other.example' }, guarded)).toBe(403);
    for (const path of ['/', '/health']) expect(await statusWith({}, guarded, path)).toBe(200);
    await guarded.stop();
  });
});

test('a folder with other files, or a missing model, stops the start', async () => {
  mkdirSync(scratch('mine'));
  writeFileSync(scratch('mine', 'classes.csv'), 'precious');
  await expect(serve(scratch('mine'))).rejects.toThrow('it holds other files');
  await expect(serve(scratch('new'), ['--model', scratch('none')])).rejects.toThrow('no such file');
});

describe('under stress', () => {
  test('a full queue answers 503, and clients that leave give up their places', async () => {
    const clients = Array.from({ length: 5 }, () => server.open('/v1/analyze', {}));
    for (const { sent } of clients) sent.end(longPdf);
    await loadIs({ running: 4, waiting: 1 });
    const refused = await server.analyze('');
    expect([refused.status, refused.headers.get('Retry-After')]).toEqual([503, '1']);
    for (const { sent } of clients) sent.destroy();
    // Those 10,000 pages would take far longer than this waits.
    await loadIs({ running: 0, waiting: 0 });
    expect(await (await server.analyze('pages=2')).json()).toEqual(expected);
  });

  test('leaving an upload or a stream midway frees its place', async () => {
    const upload = server.open('/v1/analyze', { 'Content-Length': 5000 });
    const stream = server.open('/v1/analyze?format=pages', {});
    stream.sent.end(longPdf);
    await stream.answer;
    await loadIs({ running: 1, waiting: 1 });
    for (const { sent } of [upload, stream]) sent.destroy();
    await loadIs({ running: 0, waiting: 0 });
    expect(server.errors()).toBe('');
  });

  test('a crash costs the requests in the worker nothing', async () => {
    const [worker] = server.children(WORKER);
    const stream = await server.analyze('only=class&format=pages', await pdfOfPages(30));
    process.kill(worker, 'SIGSTOP');
    const whole = server.analyze('pages=2');
    await loadIs({ running: 2, waiting: 0 });
    process.kill(worker, 'SIGKILL');
    const numbers = (await linesOf(stream)).map(({ page }) => page.number);
    expect(numbers).toEqual(Array.from({ length: 30 }, (_, index) => index + 1));
    expect(await (await whole).json()).toEqual(expected);
    await until(
      async () => (await server.call('/health')).ok && server.children(WORKER).length === 1,
    );
  });

  test('a file on which a worker dies twice is refused', async () => {
    const stream = await server.analyze('only=class&format=pages', longPdf);
    const lines = [];
    const reader = createInterface(Readable.fromWeb(stream.body));
    reader.on('line', (line) => lines.push(JSON.parse(line)));
    const killWorkers = () =>
      server.children(WORKER).forEach((pid) => process.kill(pid, 'SIGKILL'));
    killWorkers();
    // The replacement, and the one in which the file is tried alone.
    await until(() => server.children(WORKER).length === 2);
    const enough = lines.length + 20;
    await until(() => lines.length > enough);
    killWorkers();
    await once(reader, 'close');
    expect(lines.at(-1).error).toMatch(/twice on this file/);
    expect(await (await server.analyze('pages=2')).json()).toEqual(expected);
  });

  test('a signal to stop lets the work in hand finish, and ends the worker', async () => {
    const [worker] = server.children(WORKER);
    const { sent, answer } = server.open('/v1/analyze?pages=2', {});
    await loadIs({ running: 0, waiting: 1 });
    // As Ctrl+C does, to both.
    for (const pid of [worker, server.child.pid]) process.kill(pid, 'SIGINT');
    await until(() => server.errors().includes('finishing'));
    await expect(
      server.analyze('').then(
        ({ status }) => status,
        () => 503,
      ),
    ).resolves.toBe(503);
    sent.end(SAMPLE);
    expect(await json(await answer)).toEqual(expected);
    expect(await server.ended).toBe(0);
    expect(isRunning(worker)).toBe(false);
  });
});
