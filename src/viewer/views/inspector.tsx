// Beside the page: its class, and a panel for each of its other parts.
import { signal } from '@preact/signals';
import type { VNode } from 'preact';
import { confirmPage, content } from '../state/actions.js';
import { apply } from '../state/history.js';
import { opened, sheet } from '../state/session.js';
import type { Sheet } from '../state/sheet.js';
import { EntitiesPanel, RegionsPanel } from './box-panels.js';
import { Icon, Message } from './controls.js';
import { FieldsPanel } from './fields-panel.js';
import { LabelInput } from './labels.js';
import { MarkdownPanel } from './markdown-panel.js';
import { Standing } from './standing.js';
import { sentence } from './wording.js';

const PANELS = {
  Markdown: MarkdownPanel,
  Fields: FieldsPanel,
  Regions: RegionsPanel,
  Entities: EntitiesPanel,
};
type PanelName = keyof typeof PANELS;

const panel = signal<PanelName>('Markdown');

function Parts({ page }: { page: Sheet }): VNode {
  const Panel = PANELS[panel.value];
  const { fields, regions, entities, class: pageClass } = content.value;
  const items = { Markdown: undefined, Fields: fields, Regions: regions, Entities: entities };
  const isConfirmed = page.isConfirmed.value;
  return (
    <>
      <div class="page-facts">
        <div class="row">
          <label class="row grow">
            <small>Class</small>
            <LabelInput
              name="Class"
              lesson="class"
              value={pageClass?.label ?? ''}
              onChange={(label) => apply({ class: label })}
            />
          </label>
          <button
            class={isConfirmed ? 'done' : 'primary'}
            title="Everything shown for this page is right (C)"
            aria-disabled={isConfirmed}
            onClick={confirmPage}
          >
            <Icon name="check" /> {isConfirmed ? 'Confirmed' : 'Confirm page'}
          </button>
        </div>
        <Standing lesson="class" score={pageClass?.score} />
      </div>
      <nav class="tabs" aria-label="Parts of the page">
        {(Object.keys(PANELS) as PanelName[]).map((name) => (
          <button
            key={name}
            aria-current={panel.value === name}
            onClick={() => (panel.value = name)}
          >
            {name} {items[name] && <small>{items[name].length}</small>}
          </button>
        ))}
      </nav>
      <div class="panel">
        <Panel key={page.number} page={page} />
      </div>
    </>
  );
}

function Contents({ page }: { page: Sheet }): VNode {
  const result = page.result.value;
  const error = result ? result.error : opened.value?.failure.value;
  if (error) {
    return (
      <Message icon="alert" title={`Page ${page.number} could not be read`}>
        <p>{sentence(error)}</p>
      </Message>
    );
  }
  return page.isReady.value ? (
    <Parts page={page} />
  ) : (
    <Message title={`Reading page ${page.number}`} />
  );
}

export function Inspector(): VNode {
  return (
    <aside class="inspector" aria-label="What was found">
      {sheet.value && <Contents page={sheet.value} />}
    </aside>
  );
}
