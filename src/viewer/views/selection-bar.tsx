import type { VNode } from 'preact';
import { content, linkAnswer, relabel, removeSelected, selected } from '../state/actions.js';
import { validLinks } from '../state/edits.js';
import { selection } from '../state/session.js';
import { IconButton } from './controls.js';
import { LabelInput } from './labels.js';

function QuestionChoice({ answer }: { answer: number }): VNode | null {
  const { entities = [], links } = content.value;
  const questions = [...entities.keys()].filter(
    (question) => validLinks([[question, answer]], entities).at(0)?.[1] === answer,
  );
  if (questions.length === 0) return null;
  return (
    <select
      aria-label="Its question"
      value={links.find((link) => link[1] === answer)?.[0] ?? ''}
      onChange={({ currentTarget: { value } }) =>
        linkAnswer(answer, value ? Number(value) : undefined)
      }
    >
      <option value="">No question</option>
      {questions.map((question) => (
        <option key={question} value={question}>
          {entities[question].text}
        </option>
      ))}
    </select>
  );
}

/** What can be changed of the selected box. */
export function SelectionBar(): VNode | null {
  if (!selected.value) return null;
  const { kind, index, label } = selected.value;
  const isRegion = kind === 'regions';
  const noun = isRegion ? 'region' : 'entity';
  return (
    <div
      key={`${kind} ${index}`}
      class="selection-bar"
      role="group"
      aria-label={`Selected ${noun}`}
    >
      <LabelInput
        name="Label"
        lesson={kind}
        value={label}
        onChange={(text) => relabel(kind, index, text)}
      />
      {!isRegion && <QuestionChoice answer={index} />}
      <small class="wide-only">
        {isRegion ? 'Arrows move it' : 'Arrows move its start'}; with <kbd>Shift</kbd>,{' '}
        {isRegion ? 'resize it' : 'its end'}
      </small>
      <IconButton icon="bin" label={`Delete this ${noun}`} keys="Delete" onClick={removeSelected} />
      <IconButton
        icon="close"
        label="Deselect"
        keys="Esc"
        onClick={() => (selection.value = undefined)}
      />
    </div>
  );
}
