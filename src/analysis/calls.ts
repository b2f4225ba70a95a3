import { setMaxListeners } from 'node:events';
import { orAbort } from '../system/abort.js';

/** The calls under way on one Analyzer. Each can be ended at any moment, and tidies up after itself. */
export class Calls {
  private readonly stops = new Set<(reason?: unknown) => Promise<void>>();

  /**
   * Yields what `work` does. The signal that `work` gets aborts when the call ends, for any cause.
   * An abort is thrown at once, while the work winds down behind it.
   */
  async *run<T>(
    work: (signal: AbortSignal) => AsyncGenerator<T>,
    given?: AbortSignal,
  ): AsyncGenerator<T> {
    const controller = new AbortController();
    const { signal } = controller;
    // Each input stream listens.
    setMaxListeners(0, signal);
    const items = work(signal);
    const onAbort = (): void => void stop(given?.reason);
    const stop = async (reason?: unknown): Promise<void> => {
      given?.removeEventListener('abort', onAbort);
      controller.abort(reason);
      // A failure from here on only echoes the abort.
      await items.return(undefined).catch(() => {});
      this.stops.delete(stop);
    };
    this.stops.add(stop);
    if (given?.aborted) onAbort();
    else given?.addEventListener('abort', onAbort);
    try {
      for (;;) {
        const next = await orAbort(items.next(), signal);
        if (next.done) return;
        yield next.value;
      }
    } finally {
      if (!signal.aborted) await stop();
    }
  }

  /** Makes every call throw `reason`, and waits until each has let go of its files. */
  async stop(reason: unknown): Promise<void> {
    await Promise.all([...this.stops].map((stop) => stop(reason)));
  }
}
