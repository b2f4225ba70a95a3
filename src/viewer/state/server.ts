// What the server holds: saved documents, runs and labels.
import { signal } from '@preact/signals';
import type { Overview } from '../../server/viewer-answers.js';
import { causeOf } from '../../system/errors.js';
import { needsToken, requestJson } from './api.js';

const POLL_MS = 1000;

export const overview = signal<Overview>();
/** Why the overview could not be fetched. */
export const outage = signal<string>();
/** The failure of the last thing that the user asked for. */
export const notice = signal<string>();

let poll: ReturnType<typeof setTimeout> | undefined;
let latest = 0;

/** Goes on asking while a run is under way, or the server is gone. */
export async function refreshOverview(): Promise<void> {
  const own = ++latest;
  clearTimeout(poll);
  try {
    const answer = await requestJson<Overview>('viewer/overview');
    if (own !== latest) return;
    overview.value = answer;
    outage.value = undefined;
    needsToken.value = false;
  } catch (error) {
    if (own !== latest || needsToken.value) return;
    outage.value = causeOf(error);
  }
  if (outage.value || overview.value?.runs.some(({ state }) => state === 'running'))
    poll = setTimeout(() => void refreshOverview(), POLL_MS);
}

/** Does what the user asked for, and tells them if it fails. */
export async function attempt(work: () => Promise<unknown>): Promise<void> {
  notice.value = undefined;
  try {
    await work();
  } catch (error) {
    notice.value = causeOf(error);
  }
  await refreshOverview();
}
