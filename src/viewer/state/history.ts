// Changes to the open document, with undo and redo.
import { batch, effect, signal } from '@preact/signals';
import type { Correction } from '../../server/corrections/correction.js';
import type { Edit } from './edits.js';
import { save } from './saving.js';
import { opened, selection, sheet, turnTo } from './session.js';
import type { Sheet } from './sheet.js';

interface Step {
  sheet: Sheet;
  /** What the page had before the step. */
  correction?: Correction;
  gesture?: string;
}

export const past = signal<readonly Step[]>([]);
export const future = signal<readonly Step[]>([]);

effect(() => {
  void opened.value;
  past.value = future.value = [];
});

function put({ sheet, correction }: Step): void {
  sheet.correction.value = correction;
  save(sheet);
}

/** Edits the page that is shown. A row of edits with one `gesture`, such as typing, is undone as one. */
export function apply(edit: Edit, gesture?: string): void {
  const page = sheet.value;
  if (!page?.isReady.value) return;
  const last = past.value.at(-1);
  const goesOn = gesture && last?.gesture === gesture && last.sheet === page;
  batch(() => {
    if (!goesOn)
      past.value = [...past.value, { sheet: page, correction: page.correction.value, gesture }];
    future.value = [];
    put({ sheet: page, correction: page.after(edit) });
  });
}

function travel(from: typeof past, to: typeof past): void {
  const step = from.value.at(-1);
  if (!step) return;
  batch(() => {
    from.value = from.value.slice(0, -1);
    to.value = [...to.value, { sheet: step.sheet, correction: step.sheet.correction.value }];
    turnTo(step.sheet.number - 1);
    selection.value = undefined;
    put(step);
  });
}

export const undo = (): void => travel(past, future);
export const redo = (): void => travel(future, past);
