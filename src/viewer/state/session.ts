// What this window shows.
import { batch, computed, signal } from '@preact/signals';
import type { DocumentSummary } from '../../server/corrections/store.js';
import { causeOf } from '../../system/errors.js';
import { request } from './api.js';
import { OpenDocument } from './open-document.js';
import { flush, isAllSaved } from './saving.js';
import { attempt, notice, overview, refreshOverview } from './server.js';

export const LAYERS = ['regions', 'words', 'entities', 'links'] as const;
export type Layer = (typeof LAYERS)[number];
export type BoxKind = 'regions' | 'entities';

const ZOOMS = [0.5, 0.75, 1, 1.25, 1.5, 2, 3, 4];

export const view = signal<'home' | 'document' | 'training'>('home');
/** A file that is being opened, or could not be. */
export const opening = signal<{ file: File; error?: string; password?: string }>();
export const opened = signal<OpenDocument>();
export const pageIndex = signal(0);
export const sheet = computed(() => opened.value?.sheets[pageIndex.value]);
/** 1 fits the page's width. */
export const zoom = signal(1);
export const layers = signal({ regions: true, words: false, entities: true, links: true });
/** What a drag on the page draws. */
export const tool = signal<BoxKind>();
export const selection = signal<{ kind: BoxKind; index: number }>();

let life = new AbortController();

export function turnTo(index: number): void {
  if (!opened.value?.sheets[index] || index === pageIndex.value) return;
  batch(() => {
    pageIndex.value = index;
    selection.value = undefined;
  });
}

export function zoomBy(steps: number): void {
  zoom.value = ZOOMS[ZOOMS.indexOf(zoom.value) + steps] ?? zoom.value;
}

export function showLayer(layer: Layer, isShown = true): void {
  layers.value = { ...layers.value, [layer]: isShown };
}

export function toggleTool(kind: BoxKind): void {
  tool.value = tool.value === kind ? undefined : kind;
  selection.value = undefined;
  showLayer(kind);
}

export function closeDocument(): void {
  life.abort();
  life = new AbortController();
  batch(() => {
    opened.value = opening.value = selection.value = tool.value = notice.value = undefined;
    pageIndex.value = 0;
    view.value = 'home';
  });
  history.replaceState(null, '', location.pathname);
}

export async function openFile(file: File, password?: string): Promise<void> {
  await flush();
  if (!isAllSaved.value) {
    notice.value = 'this document stays open until its corrections are saved';
    return;
  }
  closeDocument();
  const { signal } = life;
  opening.value = { file };
  try {
    // A browser does not show the refusal of an upload that it has not finished.
    const limit = overview.value?.maxMegabytes ?? Infinity;
    if (file.size > 1e6 * limit)
      throw new Error(`it is over this server's limit of ${limit} MB: split it`);
    opened.value = await OpenDocument.open(file, password, signal);
    opening.value = undefined;
    view.value = 'document';
    history.replaceState(null, '', `#${opened.value.upload.id}`);
  } catch (error) {
    if (!signal.aborted) opening.value = { file, password, error: causeOf(error) };
  }
}

function openFrom(path: string, name: string): Promise<void> {
  return attempt(async () => openFile(new File([await (await request(path)).blob()], name)));
}

export const openSample = (): Promise<void> => openFrom('sample.pdf', 'sample.pdf');
export const openSaved = ({ id, name }: DocumentSummary): Promise<void> =>
  openFrom(`viewer/documents/${id}`, name);

/** A reload comes back to the document that was open, if it is a saved one. */
export async function begin(): Promise<void> {
  await refreshOverview();
  const saved = overview.value?.documents.find(({ id }) => `#${id}` === location.hash);
  if (saved && !opened.value) await openSaved(saved);
}
