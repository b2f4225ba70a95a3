import type { ComponentChildren, VNode } from 'preact';
import { needsToken } from '../state/api.js';
import { future, past, redo, undo } from '../state/history.js';
import type { OpenDocument } from '../state/open-document.js';
import { isAllSaved, saveFailure } from '../state/saving.js';
import { overview } from '../state/server.js';
import { opened, view } from '../state/session.js';
import { Icon, IconButton, Spinner } from './controls.js';
import { Downloads } from './downloads.js';

function Place({ to, children }: { to: typeof view.value; children: ComponentChildren }): VNode {
  return (
    <button aria-current={view.value === to && 'page'} onClick={() => (view.value = to)}>
      {children}
    </button>
  );
}

function Status({ shown: { sheets, pagesRead, failure } }: { shown: OpenDocument }): VNode | null {
  if (saveFailure.value) return <span class="fault">Not saved</span>;
  if (!isAllSaved.value) return <span>Saving…</span>;
  if (pagesRead.value < sheets.length && !failure.value) {
    return (
      <>
        <Spinner /> Reading page {pagesRead.value + 1} of {sheets.length}
      </>
    );
  }
  if (past.value.length === 0 && !sheets.some(({ correction }) => correction.value)) return null;
  return (
    <>
      <Icon name="check" /> Saved
    </>
  );
}

export function Header(): VNode {
  const shown = opened.value;
  const isTraining = overview.value?.runs.some(({ state }) => state === 'running');
  return (
    <header class="top">
      <span class="brand">
        <img src="icon.svg" alt="" />
        <span>Pagewise</span>
      </span>
      {overview.value && !needsToken.value && (
        <nav class="tabs" aria-label="Views">
          <Place to="home">Documents</Place>
          {shown && (
            <Place to="document">
              <span class="cut">{shown.upload.file.name}</span>
            </Place>
          )}
          <Place to="training">Training {isTraining && <Spinner />}</Place>
        </nav>
      )}
      {shown && view.value === 'document' && (
        <div class="row actions">
          <span class="status row" role="status">
            <Status shown={shown} />
          </span>
          <IconButton
            icon="undo"
            label="Undo"
            keys="Ctrl+Z"
            disabled={!past.value.length}
            onClick={undo}
          />
          <IconButton
            icon="redo"
            label="Redo"
            keys="Ctrl+Y"
            disabled={!future.value.length}
            onClick={redo}
          />
          <Downloads shown={shown} />
        </div>
      )}
    </header>
  );
}
