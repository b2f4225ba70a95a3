import { confirmPage, nudge, removeSelected, selected } from './actions.js';
import { redo, undo } from './history.js';
import { pageIndex, selection, toggleTool, tool, turnTo, view, zoom, zoomBy } from './session.js';

type Action = () => unknown;

const ARROWS: Record<string, [right: number, down: number] | undefined> = {
  arrowleft: [-1, 0],
  arrowright: [1, 0],
  arrowup: [0, -1],
  arrowdown: [0, 1],
};

const turnBy = (pages: number): void => turnTo(pageIndex.value + pages);

const PLAIN: Record<string, Action | undefined> = {
  arrowleft: () => turnBy(-1),
  arrowright: () => turnBy(1),
  c: confirmPage,
  r: () => toggleTool('regions'),
  e: () => toggleTool('entities'),
  l: () => document.querySelector<HTMLElement>('.selection-bar input')?.focus(),
  '+': () => zoomBy(1),
  '=': () => zoomBy(1),
  '-': () => zoomBy(-1),
  0: () => (zoom.value = 1),
  delete: removeSelected,
  backspace: removeSelected,
  escape: () => (selection.value = tool.value = undefined),
};

function actionOf(event: KeyboardEvent): Action | undefined {
  const key = event.key.toLowerCase();
  if (event.altKey) return undefined;
  if (event.ctrlKey || event.metaKey) return { z: event.shiftKey ? redo : undo, y: redo }[key];
  const arrow = ARROWS[key];
  return arrow && selected.value ? () => nudge(arrow, event.shiftKey) : PLAIN[key];
}

export function onKey(event: KeyboardEvent): void {
  const isTyping = event.target instanceof Element && event.target.matches('input, select');
  const action = view.value === 'document' && !isTyping && actionOf(event);
  if (!action) return;
  // Escape also closes a menu.
  if (event.key !== 'Escape') event.preventDefault();
  action();
}
