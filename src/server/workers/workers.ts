import type { NoticeListener } from '../options.js';
import { Queue } from '../queue.js';
import { Refusal } from '../refusal.js';
import type { Job } from './jobs.js';
import type { WorkerOptions } from './messages.js';
import { Crash, Worker } from './worker.js';

/**
 * Keeps one worker process with the models loaded. One is enough, since it has threads for every
 * core. It is a process, so that a crash in native code leaves the server standing.
 */
export class Workers {
  private current?: Worker;
  private models: readonly string[] = [];
  private readonly quarantine = new Queue(1);

  constructor(
    private readonly options: WorkerOptions,
    private readonly onNotice?: NoticeListener,
  ) {}

  get isReady(): boolean {
    return this.current?.state === 'ready';
  }

  /** Jobs in hand finish with the old models, which also stay if the new ones do not load. */
  async load(models: readonly string[]): Promise<void> {
    const worker = new Worker({ ...this.options, models });
    await worker.ready;
    this.models = models;
    this.adopt(worker);
  }

  /** After a crash, each job that was in the worker runs again alone, so only the guilty one fails. */
  async *run(job: Job, signal: AbortSignal): AsyncGenerator<Uint8Array, void> {
    const { models } = this;
    let sent = 0;
    try {
      for await (const chunk of this.living().run(job, signal)) {
        yield chunk;
        sent++;
      }
    } catch (error) {
      if (!(error instanceof Crash)) throw error;
      for await (const chunk of this.quarantine.run(signal, () => this.alone(job, models, signal)))
        if (sent-- <= 0) yield chunk;
    }
  }

  async close(): Promise<void> {
    const last = this.current;
    this.current = undefined;
    last?.retire();
    await last?.ended;
  }

  private async *alone(
    job: Job,
    models: readonly string[],
    signal: AbortSignal,
  ): AsyncGenerator<Uint8Array> {
    const worker = new Worker({ ...this.options, models });
    try {
      yield* worker.run(job, signal);
    } catch (error) {
      if (!(error instanceof Crash)) throw error;
      throw new Refusal(422, `${error.message} twice on this file: print it to a new PDF`);
    } finally {
      worker.retire();
    }
  }

  private living(): Worker {
    const { current, options, models } = this;
    if (!current) throw new Refusal(503, 'the server is stopping');
    return current.state === 'ended' ? this.adopt(new Worker({ ...options, models })) : current;
  }

  private adopt(worker: Worker): Worker {
    this.current?.retire();
    this.current = worker;
    // One that never loaded is tried again by the next request, and not in a loop.
    worker.ready
      .then(() => worker.ended)
      .then((cause) => {
        if (this.current !== worker) return;
        this.onNotice?.(`the worker process ended (${cause}): starting another`);
        this.living();
      })
      .catch((error: Error) => this.onNotice?.(`the models did not load: ${error.message}`));
    return worker;
  }
}
