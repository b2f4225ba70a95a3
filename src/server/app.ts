import { readFile } from 'node:fs/promises';
import { Hono } from 'hono';
import { causeOf } from '../system/errors.js';
import { packagePath, packageVersion } from '../system/files.js';
import { analyzeQuerySchema, mediaTypeOf } from './analyze-query.js';
import {
  answerInLines,
  answerWith,
  bodyReader,
  departureOf,
  joined,
  passwordOf,
  readQuery,
  type Env,
  type Exchange,
} from './exchange.js';
import { ownSiteOnly, strictHeaders, tokenHoldersOnly } from './guards.js';
import { openApiDescription, type Health } from './openapi.js';
import { Queue } from './queue.js';
import { Refusal } from './refusal.js';
import type { Services } from './services.js';
import { viewerRoutes } from './viewer-routes.js';

/** Enough for decoding to overlap with the models, whose pools have up to four threads. */
const REQUESTS_AT_ONCE = 4;

/** All that is served from the disk. None of it is secret. */
const FILES = {
  '/': ['dist/viewer/index.html', 'text/html'],
  '/main.js': ['dist/viewer/main.js', 'text/javascript'],
  '/main.css': ['dist/viewer/main.css', 'text/css'],
  '/icon.svg': ['dist/viewer/icon.svg', 'image/svg+xml'],
  '/sample.pdf': ['samples/sample.pdf', 'application/pdf'],
};

function refuse(c: Exchange, { status, message }: Refusal): Response {
  if (status === 401) c.header('WWW-Authenticate', 'Bearer');
  if (status === 503) c.header('Retry-After', '1');
  return c.json({ error: message }, status);
}

/** `stopping` aborts when the server takes no more work. */
export function createApp(services: Services, stopping: AbortSignal): Hono<Env> {
  const { settings, workers } = services;
  const queue = new Queue(REQUESTS_AT_ONCE, settings.queue);
  const [version, description] = [packageVersion(), openApiDescription()];
  const app = new Hono<Env>();

  app.use(strictHeaders, ownSiteOnly(settings), async (c, next) => {
    c.header('Cache-Control', 'no-store');
    if (stopping.aborted) throw new Refusal(503, 'the server is stopping');
    await next();
  });
  for (const [route, [path, type]] of Object.entries(FILES))
    app.get(route, async (c) => answerWith(c, type, await readFile(packagePath(path))));
  app.get('/openapi.json', (c) => c.json(description));
  app.get('/health', (c) => {
    const health: Health = { status: workers.isReady ? 'ok' : 'loading', version, ...queue.load };
    return c.json(health, workers.isReady ? 200 : 503);
  });

  app.use(tokenHoldersOnly(settings));
  app.post('/v1/analyze', async (c) => {
    const query = readQuery(c, analyzeQuerySchema);
    const [password, signal] = [passwordOf(c), departureOf(c)];
    const upload = bodyReader(c, 1e6 * settings.maxMegabytes);
    const chunks = queue.run(signal, async () =>
      workers.run({ kind: 'analysis', ...query, password, file: await upload() }, signal),
    );
    if (query.format === 'pages') return answerInLines(c, chunks);
    return answerWith(c, mediaTypeOf(query.format), await joined(chunks));
  });
  app.all('/v1/analyze', (c) => {
    c.header('Allow', 'POST');
    throw new Refusal(405, 'use POST, with the file as the body');
  });
  app.route('/viewer', viewerRoutes(services));

  app.notFound((c) => refuse(c, new Refusal(404, 'there is no such route: see /openapi.json')));
  app.onError((error, c) => {
    const refusal = error instanceof Refusal ? error : new Refusal(500, causeOf(error));
    // A client's leaving is no fault.
    if (refusal.status === 500 && !c.env.outgoing.destroyed)
      settings.onNotice?.(`${c.req.method} ${c.req.path}: ${refusal.message}`);
    return refuse(c, refusal);
  });
  return app;
}
