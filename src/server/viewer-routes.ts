// What the viewer calls. Documents and runs are named by ids that the server made, never by paths.
import { readFile } from 'node:fs/promises';
import { resolve } from 'node:path';
import { Hono } from 'hono';
import { z } from 'zod';
import { OUTPUT_FORMATS } from '../analysis/outputs/catalogue.js';
import { changeSchema } from './corrections/correction.js';
import { LESSONS, type Lesson } from './corrections/labels.js';
import { documentNameSchema } from './corrections/store.js';
import {
  answerInLines,
  answerWith,
  bodyReader,
  departureOf,
  joined,
  passwordOf,
  readJsonBody,
  readQuery,
  type Env,
  type Exchange,
} from './exchange.js';
import { Queue } from './queue.js';
import { Refusal } from './refusal.js';
import { runRequestSchema, TASKS } from './runs/run.js';
import type { Services } from './services.js';
import type { Overview } from './viewer-answers.js';
import type { Job } from './workers/jobs.js';

const BYTES = 'application/octet-stream';
const MOST_RESULT_BYTES = 200e6;
const PAGE = '/documents/:id/pages/:number{[1-9][0-9]{0,5}}';

/** The body is a result of `resultBytes`, and then the document if the format shows figures. */
const outputQuerySchema = z.strictObject({
  format: z.enum([...OUTPUT_FORMATS, 'blocks']),
  resultBytes: z.coerce.number().int().positive(),
});

function byLesson<T>(valueOf: (lesson: Lesson) => T): Record<Lesson, T> {
  return Object.fromEntries(LESSONS.map((lesson) => [lesson, valueOf(lesson)])) as Record<
    Lesson,
    T
  >;
}

function overviewOf({ settings, store, runs, bases }: Services): Overview {
  const tallies = byLesson((lesson) => store.tally(lesson));
  const labels = byLesson((lesson) => {
    const known = lesson === 'fields' ? [] : bases[TASKS[lesson]].labels;
    return [...new Set([...tallies[lesson].labels.map(({ label }) => label), ...known])];
  });
  const { corrections, maxMegabytes } = settings;
  const documents = store.documents();
  return {
    folder: resolve(corrections),
    maxMegabytes,
    documents,
    tallies,
    labels,
    runs: runs.list(),
  };
}

function runRoutes({ runs }: Services): Hono<Env> {
  const done = (c: Exchange) => (): Response => c.body(null, 204);
  return new Hono<Env>()
    .post('/', async (c) => c.json(await runs.start(await readJsonBody(c, runRequestSchema)), 201))
    .get('/:id/curve', async (c) => c.json(await runs.curve(c.req.param('id'))))
    .post('/:id/stop', (c) => runs.stop(c.req.param('id')).then(done(c)))
    .put('/:id/use', (c) => runs.use(c.req.param('id'), true).then(done(c)))
    .delete('/:id/use', (c) => runs.use(c.req.param('id'), false).then(done(c)))
    .delete('/:id', (c) => runs.remove(c.req.param('id')).then(done(c)));
}

export function viewerRoutes(services: Services): Hono<Env> {
  const { settings, workers, store } = services;
  const limit = 1e6 * settings.maxMegabytes;
  // A queue of its own keeps the viewer usable while the API's is full.
  const queue = new Queue(4, 8);
  const work = (c: Exchange, jobOf: () => Promise<Job>): AsyncGenerator<Uint8Array, void> => {
    const [password, signal] = [passwordOf(c), departureOf(c)];
    return queue.run(signal, async () => workers.run({ ...(await jobOf()), password }, signal));
  };
  const app = new Hono<Env>();

  app.get('/overview', (c) => c.json(overviewOf(services)));
  app.post('/pictures', (c) => {
    const upload = bodyReader(c, limit);
    const lines = work(c, async () => ({ kind: 'pictures', file: await upload() }));
    return answerInLines(c, lines);
  });
  app.post('/output', async (c) => {
    const { format, resultBytes } = readQuery(c, outputQuerySchema);
    const upload = bodyReader(c, limit + MOST_RESULT_BYTES);
    const chunks = work(c, async () => {
      const body = await upload();
      const [result, file] = [body.subarray(0, resultBytes), body.subarray(resultBytes)];
      return { kind: 'output', format, result, file };
    });
    return answerWith(c, BYTES, await joined(chunks));
  });

  app.post('/documents', async (c) => {
    const { name } = readQuery(c, documentNameSchema);
    return c.json({ id: await store.keep(name, await bodyReader(c, limit)()) }, 201);
  });
  app.get('/documents/:id', async (c) =>
    answerWith(c, BYTES, await readFile(store.originalPath(c.req.param('id')))),
  );
  app.delete('/documents/:id', async (c) => {
    await store.remove(c.req.param('id'));
    return c.body(null, 204);
  });
  app.get('/documents/:id/pages', async (c) => c.json(await store.pagesOf(c.req.param('id'))));
  app.put(PAGE, async (c) => {
    const [id, number] = [c.req.param('id'), Number(c.req.param('number'))];
    const password = passwordOf(c);
    // A save waits in no queue, and is finished even if its window closes.
    const paint = (path: string): Promise<Buffer> =>
      joined(workers.run({ kind: 'png', path, number, password }, new AbortController().signal));
    const change = await readJsonBody(c, changeSchema);
    return c.json({ revision: await store.change(id, number, change, paint) });
  });
  app.get(`${PAGE}/regions`, async (c) => {
    const [id, number] = [c.req.param('id'), Number(c.req.param('number'))];
    const chunks = work(c, async () => {
      const page = await store.pageOf(id, number);
      if (!page) throw new Refusal(404, `page ${number} has no corrections`);
      return { kind: 'regions', path: store.originalPath(id), number, correction: page.correction };
    });
    return answerWith(c, 'application/json', await joined(chunks));
  });

  return app.route('/runs', runRoutes(services));
}
