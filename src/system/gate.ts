/** Lets so many jobs run at once, and the others in their order. */
export class Gate {
  private readonly waiting = new Set<() => void>();

  constructor(private free: number) {}

  /** A job whose signal has aborted by its turn never starts. */
  async run<T>(job: () => Promise<T>, signal?: AbortSignal): Promise<T> {
    if (this.free > 0) this.free--;
    else await new Promise<void>((resolve) => this.waiting.add(resolve));
    try {
      signal?.throwIfAborted();
      return await job();
    } finally {
      const [next] = this.waiting;
      if (this.waiting.delete(next)) next();
      else this.free++;
    }
  }
}
