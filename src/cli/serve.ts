import type { ServeOptions } from '../server/options.js';
import { startServer } from '../server/server.js';
import { bar, print, warn } from './terminal.js';

export interface ServeFlags extends Omit<ServeOptions, 'models' | 'allowedHosts'> {
  model?: string[];
  allowHost?: string[];
}

const STOP_SIGNALS = ['SIGINT', 'SIGTERM'] as const;

const nextStopSignal = (): Promise<unknown> =>
  new Promise((resolve) => STOP_SIGNALS.forEach((signal) => process.once(signal, resolve)));

export async function runServe({ model, allowHost, ...flags }: ServeFlags): Promise<void> {
  const server = await startServer({
    ...flags,
    models: model,
    allowedHosts: allowHost,
    onProgress: bar.update,
    onNotice: warn,
  });
  const stopping = nextStopSignal();
  await print(`Pagewise is at ${server.url}\n`);
  await stopping;
  void nextStopSignal().then(() => process.exit(1));
  warn('finishing the requests in hand: signal again to stop at once');
  await server.close();
}
