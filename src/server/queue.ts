import { Refusal } from './refusal.js';

/** Runs `width` jobs at once in the order of their coming, lets `room` more wait, and refuses the rest. */
export class Queue {
  private admitted = 0;
  private active = 0;
  private readonly line = new Set<() => void>();

  constructor(
    private readonly width: number,
    private readonly room = Infinity,
  ) {}

  get load(): { running: number; waiting: number } {
    return { running: this.active, waiting: this.admitted - this.active };
  }

  /**
   * `prepare` is called on admission, and what it gives is iterated in its turn. So the queue bounds
   * the uploads in memory, and a slow upload holds up nobody.
   */
  async *run<T>(
    signal: AbortSignal,
    prepare: () => AsyncIterable<T> | Promise<AsyncIterable<T>>,
  ): AsyncGenerator<T, void> {
    if (this.admitted >= this.width + this.room)
      throw new Refusal(503, 'the server is busy: try again shortly');
    this.admitted++;
    try {
      const job = await prepare();
      await this.turn(signal);
      try {
        yield* job;
      } finally {
        this.active--;
        const [next] = this.line;
        next?.();
      }
    } finally {
      this.admitted--;
    }
  }

  private turn(signal: AbortSignal): Promise<void> {
    signal.throwIfAborted();
    return new Promise((resolve, reject) => {
      const begin = (): void => {
        this.line.delete(begin);
        this.active++;
        resolve();
      };
      if (this.active < this.width) return begin();
      this.line.add(begin);
      signal.addEventListener('abort', () => {
        if (this.line.delete(begin)) reject(signal.reason as Error);
      });
    });
  }
}

/** Runs calls one after another, whether or not the earlier ones failed. */
export function oneAtATime(): <T>(work: () => Promise<T>) => Promise<T> {
  let last: Promise<unknown> = Promise.resolve();
  return (work) => {
    const result = last.then(work);
    last = result.catch(() => undefined);
    return result;
  };
}
