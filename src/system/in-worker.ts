import { availableParallelism } from 'node:os';
import { Worker } from 'node:worker_threads';
import { InputError, UsageError } from './errors.js';
import { Gate } from './gate.js';

// A worker cannot run TypeScript, so this leads to the built files from src/ and from dist/ alike.
const BUILT = new URL('../../dist/', import.meta.url);
const gate = new Gate(availableParallelism());

export interface WorkerCall {
  module: string;
  name: string;
  args: unknown[];
}

/** An error keeps its name between threads, but not its class. */
function revived(error: Error): Error {
  if (error.name === 'UsageError') return new UsageError(error.message);
  return error.name === 'InputError' ? new InputError(error.message) : error;
}

function callOnce<Result>(workerData: WorkerCall): Promise<Result> {
  return new Promise((resolve, reject) => {
    // The parent's flags, such as a TypeScript loader, do not suit a worker.
    new Worker(new URL('system/call-worker.js', BUILT), { workerData, execArgv: [] })
      .on('message', resolve)
      .on('error', (error) => reject(revived(error)))
      .on('exit', () => reject(new Error(`the worker for ${workerData.name} stopped`)));
  });
}

/**
 * Calls `work` in a thread that lasts as long as the call, for jobs that would hold up the event
 * loop. `module` is the file that exports it, from the root of src/. Arguments and result are copied.
 */
export function inWorker<Args extends unknown[], Result>(
  module: string,
  work: (...args: Args) => Result,
  ...args: Args
): Promise<Awaited<Result>> {
  return gate.run(() => callOnce({ module: new URL(module, BUILT).href, name: work.name, args }));
}
