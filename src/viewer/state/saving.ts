// Sends each change to the server at once, and keeps trying until it is there.
import { computed, signal } from '@preact/signals';
import type { Region } from '../../analysis/result.js';
import type { Change, SavedPage } from '../../server/corrections/correction.js';
import type { Overview } from '../../server/viewer-answers.js';
import { causeOf } from '../../system/errors.js';
import { ApiError, request, requestJson } from './api.js';
import { notice, refreshOverview } from './server.js';
import type { Sheet, Upload } from './sheet.js';

const RETRY_MS = 3000;

const unsaved = signal<ReadonlySet<Sheet>>(new Set());
export const isAllSaved = computed(() => unsaved.value.size === 0);
export const saveFailure = signal<{ sheet: Sheet; cause: string; isConflict: boolean }>();

let flushing = Promise.resolve();
let retry: ReturnType<typeof setTimeout> | undefined;

const pathOf = ({ upload, number }: Sheet): string =>
  `viewer/documents/${upload.id}/pages/${number}`;

export const savedPagesOf = ({ id }: Upload): Promise<SavedPage[]> =>
  requestJson(`viewer/documents/${id}/pages`);

/** Has the server put the words into a page's saved regions. */
export async function arrange(sheet: Sheet): Promise<void> {
  const from = sheet.correction.value?.regions;
  if (!from || from === sheet.arranged.value?.from) return;
  const { password } = sheet.upload;
  const regions = await requestJson<Region[]>(`${pathOf(sheet)}/regions`, { password });
  if (sheet.correction.value?.regions === from) sheet.arranged.value = { from, regions };
}

function refreshText(sheet: Sheet): Promise<void> {
  return arrange(sheet).catch((error: unknown) => {
    notice.value = `the text of page ${sheet.number} is out of date: ${causeOf(error)}`;
  });
}

export async function restore(sheet: Sheet, saved?: SavedPage): Promise<void> {
  sheet.revision = saved?.revision;
  sheet.correction.value = saved?.correction;
  await refreshText(sheet);
}

async function send(sheet: Sheet): Promise<void> {
  const { id, file, password } = sheet.upload;
  const body: Change = { revision: sheet.revision, correction: sheet.correction.value };
  const { documents } = await requestJson<Overview>('viewer/overview');
  if (!documents.some((saved) => saved.id === id))
    await request(`viewer/documents?${new URLSearchParams({ name: file.name })}`, { body: file });
  const answer = await requestJson<Change>(pathOf(sheet), { method: 'PUT', body, password });
  sheet.revision = answer.revision;
  if (sheet.correction.value === body.correction) await refreshText(sheet);
  if (sheet.correction.value === body.correction) markSaved(sheet);
}

function markSaved(sheet: Sheet): void {
  unsaved.value = new Set([...unsaved.value].filter((other) => other !== sheet));
}

async function sendAll(): Promise<void> {
  clearTimeout(retry);
  let failure: typeof saveFailure.value;
  for (const sheet of unsaved.value) {
    await send(sheet).catch((error: unknown) => {
      const isConflict = error instanceof ApiError && error.status === 409;
      failure = { sheet, cause: causeOf(error), isConflict };
    });
  }
  saveFailure.value = failure;
  if (failure && !failure.isConflict) retry = setTimeout(() => void flush(), RETRY_MS);
  void refreshOverview();
}

/** Resolves when every change so far has been tried. */
export function flush(): Promise<void> {
  return (flushing = flushing.then(() => (isAllSaved.value ? undefined : sendAll())));
}

export function save(sheet: Sheet): void {
  unsaved.value = new Set([...unsaved.value, sheet]);
  void flush();
}

export async function settleConflict(sheet: Sheet, winner: 'here' | 'there'): Promise<void> {
  const saved = (await savedPagesOf(sheet.upload)).find(({ number }) => number === sheet.number);
  sheet.revision = saved?.revision;
  saveFailure.value = undefined;
  if (winner === 'there') {
    markSaved(sheet);
    await restore(sheet, saved);
  }
  await flush();
}
