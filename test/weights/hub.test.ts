import { createHash } from 'node:crypto';
import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { createServer } from 'node:http';
import { dirname, join } from 'node:path';
import { afterAll, beforeEach, expect, test, vi } from 'vitest';
import { downloadModel, isHubId } from '../../src/weights/hub.js';
import { scratchFolder } from '../scratch.js';

const scratch = scratchFolder();
const COMMIT = 'c'.repeat(40);
const WEIGHTS = 'weights '.repeat(1000);
const repoFolder = scratch('home/hub/models--acme--dit');
const snapshot = join(repoFolder, 'snapshots', COMMIT);
const hash = (algorithm, text) => createHash(algorithm).update(text).digest('hex');

let files, requests, refusal, sendWeights;

async function serve(name, answer) {
  const server = createServer((request, response) => {
    requests.push({ host: name, url: request.url, token: request.headers.authorization });
    answer(request, response);
  });
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  afterAll(() => server.close().closeAllConnections());
  return { url: `http://127.0.0.1:${server.address().port}` };
}

const storage = await serve('storage', (_, response) => sendWeights(response));

/** As on the Hub, small files redirect within the host, and large ones to a storage host. */
const hub = await serve('hub', ({ url }, response) => {
  if (refusal) return response.writeHead(...refusal).end();
  const [, small, name] = /^(\/small)?\/acme\/dit\/resolve\/[^/]+\/(.+)$/.exec(url);
  const text = files[name];
  if (!text) return response.writeHead(404, { 'x-error-code': 'EntryNotFound' }).end();
  response.setHeader('x-repo-commit', COMMIT);
  if (small) {
    const headers = { etag: `W/"${hash('sha1', text)}"`, 'content-length': text.length };
    return response.writeHead(200, headers).end(text);
  }
  if (text !== WEIGHTS) return response.writeHead(307, { location: `/small${url}` }).end();
  const linked = { 'x-linked-etag': `"${hash('sha256', text)}"`, 'x-linked-size': text.length };
  return response.writeHead(302, { location: storage.url, ...linked }).end();
});

const unreachable = await serve('unreachable', (_, response) => response.destroy());

function put(path, text) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text);
}

beforeEach(() => {
  files = {
    'config.json': '{"a":1}',
    'preprocessor_config.json': '{"b":2}',
    'model.safetensors': WEIGHTS,
    'pytorch_model.bin': 'older',
  };
  requests = [];
  refusal = undefined;
  sendWeights = (response) => response.end(WEIGHTS);
  rmSync(scratch('home'), { recursive: true, force: true });
  for (const name of Object.keys(process.env)) {
    if (/^(HF_|HUGGINGFACE_|TRANSFORMERS_)/.test(name)) vi.stubEnv(name, undefined);
  }
  vi.stubEnv('HF_HOME', scratch('home'));
  vi.stubEnv('HF_ENDPOINT', `${hub.url}/`);
});

test('tells Hub ids from paths and names', () => {
  const ids = [
    'microsoft/dit-base',
    'timm/resnet18.a1_in1k@v1.0',
    'a/b@refs/pr/3',
    'a/b@main/fts/c.pth',
  ];
  const others = [
    'layout',
    './a/b',
    '/a/b',
    '../a',
    'a/b/c',
    'runs/best.pth',
    'a/b/../c.pth',
    'a/b@..',
    'a\\b',
  ];
  expect([...ids, ...others].filter(isHubId)).toEqual(ids);
});

test("downloads a model into Python's layout, with progress", async () => {
  const progress = [];
  expect(await downloadModel('acme/dit', (event) => progress.push(event))).toBe(snapshot);
  expect(readdirSync(snapshot)).toEqual([
    'config.json',
    'model.safetensors',
    'preprocessor_config.json',
  ]);
  const weights = join(snapshot, 'model.safetensors');
  expect(readFileSync(weights, 'utf8')).toBe(WEIGHTS);
  expect(readlinkSync(weights)).toBe(`../../blobs/${hash('sha256', WEIGHTS)}`);
  expect(readFileSync(join(repoFolder, 'refs/main'), 'utf8')).toBe(COMMIT);
  expect(progress.at(-1)).toEqual({
    title: 'Downloading acme/dit/model.safetensors',
    done: 8000,
    total: 8000,
  });
});

test('takes pytorch_model.bin where there is no other, then opens it without a request', async () => {
  files = { 'config.json': '{}', 'pytorch_model.bin': WEIGHTS };
  expect(readdirSync(await downloadModel('acme/dit'))).toEqual(Object.keys(files));
  requests = [];
  expect(await downloadModel('acme/dit')).toBe(snapshot);
  expect(await downloadModel(`acme/dit@${COMMIT}`)).toBe(snapshot);
  expect(requests).toEqual([]);
});

test('downloads one named file at a revision', async () => {
  files = { 'fts/detector.pth': WEIGHTS };
  expect(await downloadModel('acme/dit@v2/fts/detector.pth')).toBe(
    join(snapshot, 'fts/detector.pth'),
  );
  expect(readFileSync(join(snapshot, 'fts/detector.pth'), 'utf8')).toBe(WEIGHTS);
  expect(requests[0].url).toBe('/acme/dit/resolve/v2/fts/detector.pth');
  await expect(downloadModel('acme/dit/other.pth')).rejects.toThrow('the Hub has no other.pth');
  await expect(downloadModel('acme/dit')).rejects.toThrow('acme/dit: the Hub has no config.json');
});

test('uses what Python cached, and adds only the pre-processing', async () => {
  put(join(repoFolder, 'refs/main'), COMMIT);
  put(join(snapshot, 'config.json'), '{}');
  put(join(snapshot, 'pytorch_model.bin'), 'cached');
  vi.stubEnv('HF_HUB_OFFLINE', '1');
  expect(await downloadModel('acme/dit')).toBe(snapshot);
  await expect(downloadModel('acme/other')).rejects.toThrow(/not in the cache.*HF_HUB_OFFLINE/);
  expect(requests).toEqual([]);

  vi.stubEnv('HF_HUB_OFFLINE', '0');
  refusal = [503];
  expect(await downloadModel('acme/dit')).toBe(snapshot);
  refusal = undefined;
  await downloadModel('acme/dit');
  expect(readdirSync(snapshot)).toEqual([
    'config.json',
    'preprocessor_config.json',
    'pytorch_model.bin',
  ]);
});

test('finds the cache by the usual variables', async () => {
  vi.stubEnv('HF_HOME', '');
  vi.stubEnv('XDG_CACHE_HOME', scratch('xdg'));
  expect(await downloadModel('acme/dit')).toContain(scratch('xdg/huggingface/hub/models--'));
  vi.stubEnv('HF_HUB_CACHE', scratch('own'));
  expect(await downloadModel('acme/dit')).toContain(scratch('own/models--'));
});

test.each([
  ['', 'from-file'],
  ['from-variable', 'from-variable'],
])(
  'with HF_TOKEN=%j, sends %s to the Hub and nothing to the storage host',
  async (variable, token) => {
    put(scratch('home/token'), 'from-file\n');
    vi.stubEnv('HF_TOKEN', variable);
    await downloadModel('acme/dit');
    expect(new Set(requests.map((request) => `${request.host} ${request.token}`))).toEqual(
      new Set([`hub Bearer ${token}`, 'storage undefined']),
    );
  },
);

test.each([
  ['is dropped', (response) => response.write(WEIGHTS.slice(9), () => response.destroy())],
  ['ends early', (response) => response.end(WEIGHTS.slice(9))],
  ['is altered', (response) => response.end(WEIGHTS.toUpperCase())],
])('leaves no weights when the download %s, and recovers', async (_, send) => {
  sendWeights = send;
  await expect(downloadModel('acme/dit')).rejects.toThrow(
    /^acme\/dit: the download of model.safetensors broke/,
  );
  expect(existsSync(join(snapshot, 'model.safetensors'))).toBe(false);
  expect(readdirSync(join(repoFolder, 'blobs'))).toHaveLength(2);
  sendWeights = (response) => response.end(WEIGHTS);
  await downloadModel('acme/dit');
  expect(readFileSync(join(snapshot, 'model.safetensors'), 'utf8')).toBe(WEIGHTS);
});

test('lets two downloads of one model run at once', async () => {
  const folders = await Promise.all([downloadModel('acme/dit'), downloadModel('acme/dit')]);
  expect(folders).toEqual([snapshot, snapshot]);
  expect(readdirSync(snapshot)).toHaveLength(3);
});

test.each([
  [[401], '', /no such model.*HF_TOKEN if it is private/],
  [[401], 'stale', /refused the token/],
  [[403], '', /refused access \(403\)/],
  [[404, { 'x-error-code': 'RepoNotFound' }], '', /no such model/],
  [[404, { 'x-error-code': 'RevisionNotFound' }], '', /no revision "main"/],
  [[503], '', /answered 503; try again later/],
  [[200, { 'x-repo-commit': COMMIT, etag: '"../../a"' }], '', /does not answer like/],
  [[302, { location: '/again' }], '', /redirects without end/],
])('explains the answer %j', async (answer, token, message) => {
  refusal = answer;
  vi.stubEnv('HF_TOKEN', token);
  await expect(downloadModel('acme/dit')).rejects.toThrow(message);
});

test('explains a Hub that hangs up', async () => {
  vi.stubEnv('HF_ENDPOINT', unreachable.url);
  await expect(downloadModel('acme/dit')).rejects.toThrow(/^acme\/dit: cannot reach .*network/);
});

test("fetches a text encoder's vocabulary, also when the rest is cached", async () => {
  files['config.json'] = '{"model_type":"bert"}';
  Object.assign(files, { 'vocab.txt': '[PAD]', 'tokenizer_config.json': '{}' });
  const wanted = expect.arrayContaining(['tokenizer_config.json', 'vocab.txt']);
  expect(readdirSync(await downloadModel('acme/dit'))).toEqual(wanted);
  rmSync(join(snapshot, 'vocab.txt'));
  expect(readdirSync(await downloadModel('acme/dit'))).toEqual(wanted);
  requests = [];
  await downloadModel('acme/dit');
  expect(requests).toEqual([]);
});
