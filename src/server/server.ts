import { once } from 'node:events';
import { createServer, type IncomingMessage, type Server, type ServerResponse } from 'node:http';
import { isIPv6, type AddressInfo } from 'node:net';
import { getRequestListener } from '@hono/node-server';
import { causeOf, codeOf, InputError } from '../system/errors.js';
import { parseOptions } from '../tasks/options.js';
import { createApp } from './app.js';
import { checkExposure } from './guards.js';
import { serveOptionsSchema, type ServeOptions, type ServeSettings } from './options.js';
import { openServices } from './services.js';

export interface RunningServer {
  url: string;
  /** Takes no more requests, stops any training run, and finishes the requests in hand. */
  close(): Promise<void>;
}

async function listen(server: Server, { host, port }: ServeSettings): Promise<string> {
  try {
    await once(server.listen(port, host), 'listening');
  } catch (error) {
    const cause = codeOf(error) === 'EADDRINUSE' ? 'it is in use' : causeOf(error);
    throw new InputError(`${host}, port ${port}: ${cause}: give another --port or --host`);
  }
  return `http://${isIPv6(host) ? `[${host}]` : host}:${(server.address() as AddressInfo).port}`;
}

/** Resolves when the models are loaded and requests are taken. */
export async function startServer(options: ServeOptions = {}): Promise<RunningServer> {
  const settings = parseOptions(serveOptionsSchema, options);
  checkExposure(settings);
  const services = await openServices(settings);
  const stopping = new AbortController();
  const answer = getRequestListener(createApp(services, stopping.signal).fetch);

  const inHand = new Set<Promise<unknown>>();
  const onRequest = (incoming: IncomingMessage, outgoing: ServerResponse): void => {
    const closed = new Promise((resolve) => outgoing.once('close', resolve));
    const done = Promise.allSettled([answer(incoming, outgoing), closed]);
    inHand.add(done);
    void done.then(() => inHand.delete(done));
  };
  // A client that asks before it sends is told to go on only once its request is admitted.
  const server = createServer(onRequest).on('checkContinue', onRequest);

  const close = async (): Promise<void> => {
    stopping.abort();
    server.close();
    await Promise.all([services.runs.stop(), ...inHand]);
    server.closeAllConnections();
    // A request in hand may have started another.
    await services.runs.stop();
    await services.workers.close();
  };
  try {
    return { url: await listen(server, settings), close };
  } catch (error) {
    await close();
    throw error;
  }
}
