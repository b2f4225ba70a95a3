// What the mouse and the keyboard do to the page that is shown.
import { batch, computed } from '@preact/signals';
import type { Box } from '../../geometry/box.js';
import { LESSONS } from '../../server/corrections/labels.js';
import { dragged, hasRoom } from './boxes.js';
import { contentOf, type Link } from './content.js';
import { confirming, withEntities, withEntity, withRegions, wordsIn, type Edit } from './edits.js';
import { apply } from './history.js';
import { notice, overview } from './server.js';
import { selection, sheet, showLayer, tool, type BoxKind } from './session.js';

/** How far an arrow key moves a box, as a share of the page's width. */
const NUDGE = 0.003;

export const content = computed(() => sheet.value?.content.value ?? contentOf());
export const selected = computed(() => {
  const chosen = selection.value;
  const item = chosen && content.value[chosen.kind]?.at(chosen.index);
  return item && { ...chosen, label: item.label, box: item.box };
});

/** A new box gets the label that was last given. */
const lastLabels: Partial<Record<BoxKind, string>> = {};
const labelFor = (kind: BoxKind): string =>
  lastLabels[kind] ?? overview.value?.labels[kind].at(0) ?? 'text';

export function select(kind: BoxKind, index: number): void {
  batch(() => {
    selection.value = { kind, index };
    tool.value = undefined;
    showLayer(kind);
  });
}

export function confirmPage(): void {
  if (sheet.value?.isConfirmed.value) return;
  const edits = LESSONS.map((lesson) => confirming(content.value, lesson));
  apply(Object.assign({}, ...edits) as Edit);
}

/** Gives words to the entity at `index`, or to a new one. */
export function placeWords(words: number[], index?: number, gesture?: string): void {
  const { entities = [] } = content.value;
  if (words.length === 0) {
    notice.value = 'no words of the page are there: an entity is made of words';
    return;
  }
  const label = index === undefined ? labelFor('entities') : entities[index].label;
  const edit = withEntity(content.value, index ?? entities.length, { label, words });
  apply(edit, gesture);
  select('entities', edit.entities?.findIndex((entity) => entity.words === words) ?? 0);
}

/** Gives a box to the region or entity at `index`, or to a new one. */
export function placeBox(kind: BoxKind, box: Box, index?: number, gesture?: string): void {
  if (kind === 'entities') return placeWords(wordsIn(content.value, box), index);
  const page = sheet.value?.picture.value;
  if (!page || !hasRoom(box, page)) return;
  const { regions = [] } = content.value;
  const at = index ?? regions.length;
  const label = regions.at(at)?.label ?? labelFor(kind);
  apply(withRegions(regions.toSpliced(at, 1, { label, box, score: 1 })), gesture);
  select(kind, at);
}

export function relabel(kind: BoxKind, index: number, label: string): void {
  const { regions = [], entities = [] } = content.value;
  lastLabels[kind] = label;
  if (kind === 'regions') apply(withRegions(regions.with(index, { ...regions[index], label })));
  else apply(withEntity(content.value, index, { label, words: entities[index].words }));
}

export function removeSelected(): void {
  if (!selected.value) return;
  const { kind, index, label } = selected.value;
  selection.value = undefined;
  if (kind === 'regions') apply(withRegions((content.value.regions ?? []).toSpliced(index, 1)));
  else apply(withEntity(content.value, index, { label, words: [] }));
}

export function linkAnswer(answer: number, question?: number): void {
  const { entities = [], links } = content.value;
  const own: Link[] = question === undefined ? [] : [[question, answer]];
  apply(withEntities(entities, [...links.filter((link) => link[1] !== answer), ...own]));
}

/** An arrow key moves a region, or an entity's start by a word. `isFarEnd` moves the far corner or the end. */
export function nudge([right, down]: [number, number], isFarEnd: boolean): void {
  const page = sheet.value?.picture.value;
  if (!selected.value || !page) return;
  const { kind, index, box } = selected.value;
  const gesture = `nudge ${kind} ${index}`;
  if (kind === 'regions') {
    const step = NUDGE * page.width;
    const moved = dragged(box, isFarEnd ? 'se' : 'nswe', [right * step, down * step], page);
    return placeBox(kind, moved, index, gesture);
  }
  const own = content.value.entities?.[index].words ?? [];
  const isOnward = right + down > 0;
  const grown = isFarEnd ? [...own, Math.max(...own) + 1] : [Math.min(...own) - 1, ...own];
  const words = isOnward === isFarEnd ? grown : isFarEnd ? own.slice(0, -1) : own.slice(1);
  if (words.length > 0 && words.every((word) => content.value.words[word]))
    placeWords(words, index, gesture);
}
