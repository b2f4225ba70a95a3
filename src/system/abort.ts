import { addAbortListener } from 'node:events';

/** Settles as `work` does, or rejects with the signal's reason as soon as it aborts. The work goes on. */
export async function orAbort<T>(work: Promise<T>, signal?: AbortSignal): Promise<T> {
  if (!signal) return work;
  let listener: Disposable | undefined;
  const aborted = new Promise<void>((resolve) => {
    listener = addAbortListener(signal, () => resolve());
  });
  await Promise.race([work.catch(() => {}), aborted]);
  listener?.[Symbol.dispose]();
  signal.throwIfAborted();
  return work;
}
