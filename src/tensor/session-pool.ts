import { statSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { Piscina } from 'piscina';
import { Gate } from '../system/gate.js';
import type { FloatArray } from './array.js';
import type { Feeds, SessionOptions } from './session.js';

// A worker cannot run TypeScript, so this leads to the built file from src/ and from dist/ alike.
const WORKER = new URL('../../dist/tensor/session-worker.js', import.meta.url);
const MOST_WORKERS = 4;
/** The next run waits in the worker, and not for the calling thread to hand it over. */
const RUNS_A_WORKER = 2;
/** Each worker has its own copy of the weights, and together they stay within this. */
const WEIGHT_BYTES = 500e6;

/**
 * One graph in several worker threads. The threads of a single run wait for each other at every
 * operator, so cores are better used by separate runs. The calling thread stays free.
 */
export class SessionPool<Name extends string = string> {
  private constructor(
    private readonly pool: Piscina<Feeds | undefined, Record<Name, FloatArray>>,
    private readonly gate: Gate,
  ) {}

  /** The operators of a heavy graph are long enough to keep all threads busy, so it gets one worker. */
  static async load<Name extends string>(
    model: Uint8Array | string,
    { threads = availableParallelism() }: SessionOptions = {},
    isHeavy = false,
  ): Promise<SessionPool<Name>> {
    const bytes = typeof model === 'string' ? statSync(model).size : model.length;
    const workers = Math.min(
      threads,
      isHeavy ? 1 : MOST_WORKERS,
      Math.max(1, Math.floor(WEIGHT_BYTES / bytes)),
    );
    const pool = new Piscina<Feeds | undefined, Record<Name, FloatArray>>({
      filename: WORKER.href,
      // The caller's loaders, such as tsx, are not meant for our files.
      execArgv: [],
      concurrentTasksPerWorker: RUNS_A_WORKER,
      minThreads: workers,
      maxThreads: workers,
      workerData: { model, threads: Math.floor(threads / workers) },
    });
    try {
      await pool.run(undefined);
    } catch (error) {
      await pool.destroy();
      throw error;
    }
    return new SessionPool(pool, new Gate(workers * RUNS_A_WORKER));
  }

  /** An abort drops a run that is still waiting. Piscina's own would end the worker, and its model. */
  run(feeds: Feeds, signal?: AbortSignal): Promise<Record<Name, FloatArray>> {
    return this.gate.run(() => this.pool.run(feeds), signal);
  }

  async close(): Promise<void> {
    await this.pool.close();
  }
}
