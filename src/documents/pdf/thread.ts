import { Worker } from 'node:worker_threads';
import { causeOf, InputError } from '../../system/errors.js';
import type { PdfOrigin, Reply, Request, Results, Task } from './protocol.js';

interface Job extends Required<Request> {
  settle(reply: Omit<Reply, 'isSpent'>): void;
}

const TICK_SECONDS = 0.25;

/**
 * A worker that answers requests in order. If it crashes or hangs, the request it was on fails
 * and a new worker takes the rest. It keeps the process alive only while it has work.
 */
export class PdfThread {
  private worker?: Worker;
  private readonly jobs: Job[] = [];
  /** The documents whose origin the present worker has. */
  private readonly introduced = new Set<number>();
  private watchdog?: NodeJS.Timeout;

  constructor(
    private readonly script: URL,
    private readonly secondsPerTask: number,
  ) {}

  run<T extends Task>(document: number, origin: PdfOrigin, task: T): Promise<Results[T['kind']]> {
    return new Promise((resolve, reject) => {
      const settle: Job['settle'] = ({ result, error }) =>
        error === undefined ? resolve(result as Results[T['kind']]) : reject(new InputError(error));
      const job = { document, origin, task, settle };
      this.post(job);
      if (this.jobs.push(job) === 1) this.watch();
    });
  }

  private post({ document, origin, task }: Job): void {
    const needsOrigin = task.kind !== 'close' && !this.introduced.has(document);
    const request: Request = { document, task, origin: needsOrigin ? origin : undefined };
    this.worker ??= this.start();
    this.worker.postMessage(request);
    if (task.kind === 'close') this.introduced.delete(document);
    else this.introduced.add(document);
  }

  private start(): Worker {
    // The parent's flags, such as --input-type, may not be valid for a worker.
    const worker = new Worker(this.script, { execArgv: [] });
    const finish = (reply: Reply): void => {
      if (worker === this.worker) this.finish(reply);
    };
    // An error can overtake earlier replies and be blamed on the wrong request; the exit cannot.
    let cause = 'it stopped';
    worker.on('message', finish);
    worker.on('error', (error) => (cause = causeOf(error)));
    worker.on('exit', () => finish(crash(cause)));
    return worker;
  }

  private finish(reply: Reply): void {
    this.jobs.shift()?.settle(reply);
    if (reply.isSpent) {
      void this.worker?.terminate();
      this.worker = undefined;
      this.introduced.clear();
      for (const job of this.jobs) this.post(job);
    }
    this.watch();
  }

  /** Counts ticks, not time: a model that blocks this thread must not look like a hung worker. */
  private watch(): void {
    clearInterval(this.watchdog);
    if (this.jobs.length === 0) return this.worker?.unref();
    this.worker?.ref();
    let seconds = 0;
    this.watchdog = setInterval(() => {
      if ((seconds += TICK_SECONDS) < this.secondsPerTask) return;
      const error = `reading it took over ${this.secondsPerTask} seconds: print it to a new PDF`;
      this.finish({ error, isSpent: true });
    }, TICK_SECONDS * 1000);
  }
}

function crash(cause: string): Reply {
  return { error: `the PDF reader crashed on it (${cause}): print it to a new PDF`, isSpent: true };
}
