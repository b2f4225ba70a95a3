// The lists of regions and of entities.
import { useSignal } from '@preact/signals';
import type { VNode } from 'preact';
import { scaleBox } from '../../geometry/box.js';
import { content, placeBox, placeWords, select, selected } from '../state/actions.js';
import { wordsIn, wordsSpelling } from '../state/edits.js';
import { apply } from '../state/history.js';
import { attempt } from '../state/server.js';
import { opened, toggleTool, tool, type BoxKind } from '../state/session.js';
import type { Picture, Sheet } from '../state/sheet.js';
import { Icon, Message } from './controls.js';
import { Tag } from './labels.js';
import { Standing } from './standing.js';
import { percent, sentence } from './wording.js';

const WORDS_SHOWN = 20;

function BoxList({ kind, page }: { kind: BoxKind; page: Sheet }): VNode {
  const items = content.value[kind] ?? [];
  const isGuess = !page.correction.value?.[kind];
  if (items.length === 0) return <p class="empty">This page has no {kind}.</p>;
  return (
    <ul aria-label={kind}>
      {items.map(({ label, box, score, text }, index) => (
        <li key={index}>
          <button
            class="quiet entry"
            aria-current={selected.value?.kind === kind && selected.value.index === index}
            onClick={() => select(kind, index)}
          >
            <Tag label={label} />
            <span class="cut">
              {text ??
                wordsIn(content.value, box)
                  .slice(0, WORDS_SHOWN)
                  .map((word) => content.value.words[word].text)
                  .join(' ')}
            </span>
            {isGuess && <small>{percent(score)}</small>}
          </button>
        </li>
      ))}
    </ul>
  );
}

function DrawButton({ kind }: { kind: BoxKind }): VNode {
  const [noun, key] = kind === 'regions' ? ['a region', 'R'] : ['an entity', 'E'];
  return (
    <button
      type="button"
      aria-pressed={tool.value === kind}
      title={`Drag on the page (${key})`}
      onClick={() => toggleTool(kind)}
    >
      <Icon name="plus" /> Draw {noun}
    </button>
  );
}

export function RegionsPanel({ page }: { page: Sheet }): VNode {
  const add = (): void => {
    const middle = scaleBox(
      [35, 45, 65, 55],
      { width: 100, height: 100 },
      page.picture.value as Picture,
    );
    placeBox('regions', middle);
  };
  return (
    <>
      <Standing lesson="regions" />
      <div class="row">
        <DrawButton kind="regions" />
        <button class="quiet" onClick={add}>
          Add one in the middle
        </button>
      </div>
      <BoxList kind="regions" page={page} />
    </>
  );
}

/** For a page that was not taken for a form. */
export function NotSought({ page, lesson }: { page: Sheet; lesson: 'entities' | 'fields' }): VNode {
  const isSeeking = useSignal(false);
  const seek = async (): Promise<void> => {
    isSeeking.value = true;
    await attempt(async () => opened.value?.seekEntities(page));
    isSeeking.value = false;
  };
  if (isSeeking.value) return <Message title={`Seeking ${lesson}`} />;
  const why = page.result.value?.warning ?? 'they are sought only on pages that look like forms';
  return (
    <Message icon="file" title={`No ${lesson} yet`}>
      <p>{sentence(why)}</p>
      <div class="row">
        <button onClick={seek}>Seek them here</button>
        <button onClick={() => apply({ [lesson]: [] })}>Add my own</button>
      </div>
    </Message>
  );
}

export function EntitiesPanel({ page }: { page: Sheet }): VNode {
  if (!content.value.entities) return <NotSought page={page} lesson="entities" />;
  const add = (input: HTMLInputElement): void => {
    if (input.value.trim()) placeWords(wordsSpelling(content.value, input.value));
    input.value = '';
    input.blur();
  };
  return (
    <>
      <Standing lesson="entities" />
      <div class="row">
        <DrawButton kind="entities" />
        <input
          class="grow"
          aria-label="Add an entity by its words"
          placeholder="or type its words"
          onKeyDown={({ key, currentTarget }) => key === 'Enter' && add(currentTarget)}
        />
      </div>
      <BoxList kind="entities" page={page} />
    </>
  );
}
