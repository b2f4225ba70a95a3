import { setImmediate } from 'node:timers/promises';

let last = Promise.resolve();

/**
 * Resumes in a turn of the event loop that no other caller shares. Pages that wait for one thing
 * would otherwise all go on at once, and their work add up to a long stall.
 */
export function ownTurn(): Promise<void> {
  return (last = last.then(() => setImmediate()));
}
