import type { VNode } from 'preact';
import { useId } from 'preact/hooks';
import { labelFault, type Lesson } from '../../server/corrections/labels.js';
import { notice, overview } from '../state/server.js';

const HUES = new Map(
  Object.entries({
    text: 255,
    title: 15,
    list: 150,
    table: 305,
    figure: 195,
    header: 345,
    question: 55,
    answer: 160,
  }),
);

/** A style that gives an element its label's colour, the same on every page. */
export function hueOf(label: string): { '--hue': string } {
  const hash = [...label].reduce((sum, letter) => (sum * 31 + letter.charCodeAt(0)) % 360, 0);
  return { '--hue': String(HUES.get(label) ?? hash) };
}

export function Tag({ label, count }: { label: string; count?: number }): VNode {
  return (
    <span class="tag" style={hueOf(label)}>
      {label}
      {count !== undefined && <b>{count}</b>}
    </span>
  );
}

interface LabelInputProps {
  name: string;
  lesson: Lesson;
  value: string;
  onChange: (label: string) => void;
}

/** Offers the known labels, and takes a new one. */
export function LabelInput({ name, lesson, value, onChange }: LabelInputProps): VNode {
  const id = useId();
  const commit = (input: HTMLInputElement): void => {
    const label = input.value.trim();
    const fault = label && labelFault(label);
    if (fault) notice.value = fault;
    else if (label && label !== value) return onChange(label);
    input.value = value;
  };
  return (
    <>
      <input
        key={value}
        class="label-input"
        list={id}
        aria-label={name}
        defaultValue={value}
        placeholder={value}
        spellcheck={false}
        // A browser offers only the options that match the text, so it is cleared for a click.
        onPointerDown={({ currentTarget }) => {
          if (document.activeElement !== currentTarget) currentTarget.value = '';
        }}
        onFocus={({ currentTarget }) => currentTarget.select()}
        onChange={({ currentTarget }) => currentTarget.blur()}
        onBlur={({ currentTarget }) => commit(currentTarget)}
        onKeyDown={({ key, currentTarget }) => {
          if (key === 'Escape') currentTarget.value = value;
          if (key === 'Escape' || key === 'Enter') currentTarget.blur();
        }}
      />
      <datalist id={id}>
        {overview.value?.labels[lesson].map((label) => (
          <option key={label} value={label} />
        ))}
      </datalist>
    </>
  );
}
