/** Something costly that is opened once, when it is first needed. */
export interface Lazy<T> {
  /** After a failure, the next call tries again. */
  get(): Promise<T>;
  /** Waits for an opening that is under way, and starts none. */
  ifOpened(): Promise<T | undefined>;
}

export function lazy<T>(open: () => Promise<T>): Lazy<T> {
  let opening: Promise<T> | undefined;
  return {
    get: () =>
      (opening ??= open().catch((error: unknown) => {
        opening = undefined;
        throw error;
      })),
    ifOpened: async () => opening?.catch(() => undefined),
  };
}
