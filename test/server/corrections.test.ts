import { existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { beforeAll, expect, test } from 'vitest';
import { listEntities } from '../../src/datasets/entities/listing.js';
import { listObjects } from '../../src/datasets/objects/listing.js';
import { check } from '../../src/index.js';
import { scratchFolder } from '../scratch.js';
import { isRunning, SAMPLE, serve, until } from './serving.js';

const scratch = scratchFolder();
const folder = (...parts) => scratch('corrections', ...parts);
const TRAINER = 'runs/main.js';
const FRAME = { width: 612, height: 792 };
const WORDS = ['Name:', '"Acme,', 'Ltd"', 'Total', '9.00', 'thanks,'].map((text, index) => ({
  text,
  // The last has no width, as a combining mark may.
  box: [36 + 72 * index, 72, 36 + 72 * index + (index < 5 ? 54 : 0), 90],
}));
const FULL = {
  ...FRAME,
  class: 'bill, "paid"',
  regions: [{ label: 'stamp', box: [36, 72, 306, 396] }],
  words: WORDS,
  entities: [
    { label: 'answer', words: [1, 2] },
    { label: 'question', words: [0] },
  ],
  links: [[1, 0]],
  fields: [
    { key: 'total', value: '9.00' },
    { key: 'vendor', value: 'Acme Ltd' },
    { key: '', value: 'half typed' },
  ],
};

let server, id;
const revisions = {};

async function put(number, correction, revision = revisions[number]) {
  const path = `/viewer/documents/${id}/pages/${number}`;
  const response = await server.call(path, { method: 'PUT', json: { revision, correction } });
  const body = await response.json();
  if (response.ok) revisions[number] = body.revision;
  return { status: response.status, ...body };
}

const start = (json) => server.call('/viewer/runs', { method: 'POST', json });
const latestRun = async () => (await server.get('/viewer/overview')).runs[0];

beforeAll(async () => {
  server = await serve(folder());
  const kept = await server.call('/viewer/documents?name=../a.pdf', {
    method: 'POST',
    body: SAMPLE,
  });
  ({ id } = await kept.json());
  await put(2, FULL);
});

test('too little data is refused with the remedy', async () => {
  for (const lesson of ['class', 'regions', 'entities', 'fields']) {
    const response = await start({ lesson });
    expect(response.status).toBe(422);
    expect((await response.json()).error).toMatch(/too little to train on: correct or confirm/);
  }
});

test('each part is read back as training data, and only from pages that have it', async () => {
  await put(3, { ...FRAME, class: 'memo' });
  await put(4, { ...FRAME, regions: [] });
  const reportOf = (name) => check(folder(name), { threads: 1 });
  const report = (task, samples, classes) => ({ task, samples, classes, splits: {}, problems: [] });
  expect(await reportOf('classes.csv')).toEqual(
    report('classify', 2, { [FULL.class]: 1, memo: 1 }),
  );
  expect(await reportOf('regions.json')).toEqual(report('detect', 2, { stamp: 1 }));
  expect(await reportOf('entities')).toEqual(report('extract', 1, { question: 1, answer: 1 }));
  expect(await reportOf('fields')).toEqual(report('extract', 1, { total: 1, vendor: 1 }));

  const boxed = await listObjects([folder('regions.json')]);
  expect(boxed.labels).toEqual(['text', 'title', 'list', 'table', 'figure', 'stamp']);
  expect(boxed.pages[0]).toMatchObject({ width: 1700, objects: [{ box: [100, 200, 850, 1100] }] });
  const texts = WORDS.map(({ text }) => ({ text }));
  const [form] = (await listEntities([folder('entities')])).documents[0].pages;
  expect(form).toMatchObject({
    words: texts,
    entities: FULL.entities.toReversed(),
    links: [[0, 1]],
  });
  expect(form.words[0].box).toEqual([100, 200, 250, 250]);
  const [valued] = (await listEntities([folder('fields')])).documents;
  expect(valued.pages[0].words).toMatchObject(texts);
  expect(valued.values).toEqual({ total: ['9.00'], vendor: ['Acme Ltd'] });
});

test.each([
  [1, { class: '=SUM(A1)' }, 400],
  [1, { regions: [{ label: 'text', box: [700, 0, 800, 50] }] }, 400],
  [1, { words: WORDS, entities: [{ label: 'answer', words: [6] }] }, 400],
  [1, { entities: [], links: [[0, 1]] }, 400],
  [6, { class: 'memo' }, 422],
])('page %i is not saved with %j', async (number, parts, status) => {
  expect((await put(number, { ...FRAME, ...parts })).status).toBe(status);
  expect(await server.get(`/viewer/documents/${id}/pages`)).toHaveLength(3);
});

test('a stale window cannot overwrite a page', async () => {
  const stale = revisions[3];
  await put(3, { ...FRAME, class: 'note' });
  expect((await put(3, { ...FRAME, class: 'lost' }, stale)).status).toBe(409);
  expect(readFileSync(folder('classes.csv'), 'utf8')).toContain(',note');
});

test('only ids that the server made name a document or a run', async () => {
  for (const path of ['documents/..%2Fpagewise.json', 'runs/..%2F..%2Fx/curve'])
    expect((await server.call(`/viewer/${path}`)).status).toBe(404);
  expect((await start({ lesson: 'class', from: 'owner/name' })).status).toBe(400);
});

test.each(['regions', 'entities', 'fields'])('a run on %s gives a model to use', async (lesson) => {
  await put(1, FULL);
  const { id: run } = await (await start({ lesson, minutes: 0.01 })).json();
  await until(async () => (await latestRun()).state !== 'running');
  expect(await latestRun()).toMatchObject({ state: 'done', hasModel: true, problems: [] });
  expect((await server.get(`/viewer/runs/${run}/curve`)).points[0].loss).toBeGreaterThan(0);
  const { labels } = JSON.parse(readFileSync(folder('runs', run, 'config.json'), 'utf8'));
  expect(labels).toContain({ regions: 'stamp', entities: 'answer', fields: 'vendor' }[lesson]);
});

test('one run goes at a time, and can be stopped', async () => {
  const { id: run } = await (await start({ lesson: 'regions' })).json();
  expect((await start({ lesson: 'regions' })).status).toBe(409);
  await server.call(`/viewer/runs/${run}/stop`, { method: 'POST' });
  expect(await latestRun()).toMatchObject({ state: 'stopped', hasModel: false });
  expect(server.children(TRAINER)).toEqual([]);
  expect((await server.call(`/viewer/runs/${run}/use`, { method: 'PUT' })).status).toBe(409);
});

test('a killed server takes its children along, and the next has all that was saved', async () => {
  await server.call('/viewer/runs/fields-3/use', { method: 'PUT' });
  await start({ lesson: 'regions' });
  const [before, children] = [
    await server.get(`/viewer/documents/${id}/pages`),
    server.children('main.js'),
  ];
  expect(children).toHaveLength(2);
  server.child.kill('SIGKILL');
  await until(() => !children.some(isRunning));
  const list = readFileSync(folder('regions.json'), 'utf8');
  rmSync(folder('regions.json'));

  server = await serve(folder());
  expect(await server.get(`/viewer/documents/${id}/pages`)).toEqual(before);
  expect(Buffer.from(await (await server.call(`/viewer/documents/${id}`)).arrayBuffer())).toEqual(
    SAMPLE,
  );
  expect(readFileSync(folder('regions.json'), 'utf8')).toBe(list);
  const { documents, runs } = await server.get('/viewer/overview');
  expect(documents).toMatchObject([{ id, name: '../a.pdf', pages: 4 }]);
  expect(runs[0].state).toBe('stopped');
  expect(runs.filter(({ isInUse }) => isInUse)).toMatchObject([{ id: 'fields-3' }]);
  expect(server.errors()).toContain('fields-3');
});

test('a document goes with its last correction', async () => {
  for (const number of [1, 2, 3, 4]) await put(number, undefined);
  for (const name of ['documents', 'images', 'entities', 'fields'])
    expect(readdirSync(folder(name))).toEqual([]);
  expect(existsSync(folder('classes.csv'))).toBe(false);
});
