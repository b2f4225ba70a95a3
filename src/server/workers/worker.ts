import { endOf, startChild } from '../child.js';
import { Refusal } from '../refusal.js';
import type { Job } from './jobs.js';
import type { Order, Reply, WorkerOptions } from './messages.js';

const PART_BYTES = 2 ** 21;

/** The process ended. Any of the jobs that were in it may be the cause, or none. */
export class Crash extends Error {}

/** The server's end of one worker process. */
export class Worker {
  /** Settles when the models are loaded, or cannot be. */
  readonly ready: Promise<unknown>;
  readonly ended: Promise<string>;
  state: 'starting' | 'ready' | 'ended' = 'starting';

  private readonly child = startChild('workers/main.js');
  private readonly listeners = new Map<number, (reply: Reply | Crash) => void>();
  private crash?: Crash;
  private lastId = 0;
  private jobCount = 0;
  private isRetired = false;

  constructor(options: WorkerOptions) {
    this.child.on('message', (reply: Reply) => this.listeners.get(reply.id)?.(reply));
    this.ended = endOf(this.child).then((cause) => {
      this.state = 'ended';
      this.crash = new Crash(`the worker process ended (${cause})`);
      for (const listener of this.listeners.values()) listener(this.crash);
      return cause;
    });
    this.ready = this.ask({ id: 0, kind: 'open', options }).then(() => (this.state = 'ready'));
    this.ready.catch(() => this.kill());
  }

  async *run(job: Job, signal: AbortSignal): AsyncGenerator<Uint8Array, void> {
    const id = ++this.lastId;
    const drop = (): void => void this.child.send({ id, kind: 'drop' } satisfies Order);
    signal.addEventListener('abort', drop);
    this.jobCount++;
    try {
      await this.ready.catch((error: Error) => {
        throw new Refusal(503, `the models did not load: ${error.message}`);
      });
      for (let order = await this.starting(id, job, signal); ; order = { id, kind: 'next' }) {
        signal.throwIfAborted();
        const chunk = await this.ask(order);
        signal.throwIfAborted();
        if (!chunk) return;
        yield chunk;
      }
    } finally {
      signal.removeEventListener('abort', drop);
      drop();
      if (--this.jobCount === 0 && this.isRetired) this.kill();
    }
  }

  /** Ends the process once its jobs are done. */
  retire(): void {
    this.isRetired = true;
    if (this.jobCount === 0) this.kill();
  }

  /** A message is copied twice on this thread, so a large file goes ahead in parts. */
  private async starting(id: number, job: Job, signal: AbortSignal): Promise<Order> {
    if (!('file' in job)) return { id, kind: 'start', job };
    let { file } = job;
    for (; file.length > PART_BYTES; file = file.subarray(PART_BYTES)) {
      signal.throwIfAborted();
      await this.ask({ id, kind: 'upload', bytes: file.subarray(0, PART_BYTES) });
    }
    return { id, kind: 'start', job: { ...job, file } };
  }

  private kill(): void {
    this.child.kill('SIGKILL');
  }

  private async ask(order: Order): Promise<Uint8Array | undefined> {
    if (this.crash) throw this.crash;
    const reply = await new Promise<Reply | Crash>((resolve) => {
      this.listeners.set(order.id, resolve);
      this.child.send(order);
    });
    this.listeners.delete(order.id);
    if (reply instanceof Crash) throw reply;
    if (reply.failure) throw new Refusal(reply.failure.status, reply.failure.message);
    return reply.chunk;
  }
}
