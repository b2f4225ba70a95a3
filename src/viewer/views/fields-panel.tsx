import type { VNode } from 'preact';
import { useId } from 'preact/hooks';
import { content } from '../state/actions.js';
import { withFields } from '../state/edits.js';
import { apply } from '../state/history.js';
import { overview } from '../state/server.js';
import type { Sheet } from '../state/sheet.js';
import { NotSought } from './box-panels.js';
import { Icon, IconButton } from './controls.js';
import { Standing } from './standing.js';

export function FieldsPanel({ page }: { page: Sheet }): VNode {
  const namesId = useId();
  const { fields } = content.value;
  if (!fields) return <NotSought page={page} lesson="fields" />;
  const type = (index: number, part: 'key' | 'value', text: string): void =>
    apply(withFields(fields.with(index, { ...fields[index], [part]: text })), `${part} ${index}`);
  return (
    <>
      <Standing lesson="fields" />
      {fields.length === 0 && <p class="empty">This page has no fields.</p>}
      <ul class="fields">
        {fields.map(({ key, value }, index) => (
          <li key={index}>
            <input
              aria-label={`Name of field ${index + 1}`}
              placeholder="Name"
              list={namesId}
              value={key}
              onInput={({ currentTarget }) => type(index, 'key', currentTarget.value)}
            />
            <input
              aria-label={`Value of ${key || `field ${index + 1}`}`}
              placeholder="Value"
              value={value}
              onInput={({ currentTarget }) => type(index, 'value', currentTarget.value)}
            />
            <IconButton
              icon="bin"
              label={`Delete field ${index + 1}`}
              onClick={() => apply(withFields(fields.toSpliced(index, 1)))}
            />
          </li>
        ))}
      </ul>
      <div>
        <button onClick={() => apply(withFields([...fields, { key: '', value: '' }]))}>
          <Icon name="plus" /> Add a field
        </button>
      </div>
      <datalist id={namesId}>
        {overview.value?.labels.fields.map((name) => (
          <option key={name} value={name} />
        ))}
      </datalist>
    </>
  );
}
