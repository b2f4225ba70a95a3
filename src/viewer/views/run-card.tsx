import { useSignal } from '@preact/signals';
import type { VNode } from 'preact';
import type { Lesson } from '../../server/corrections/labels.js';
import type { RunStatus } from '../../server/runs/run.js';
import { request } from '../state/api.js';
import { attempt } from '../state/server.js';
import { opened } from '../state/session.js';
import { IconButton, Spinner } from './controls.js';
import { Curves } from './curves.js';
import { capitalised, counted, percent, scoreLabel, sentence, when } from './wording.js';

export const LESSON_NAMES: Record<Lesson, string> = {
  class: 'Page classes',
  regions: 'Regions',
  entities: 'Entities and links',
  fields: 'Field values',
};

function Actions({ run: { id, state, hasModel, isInUse } }: { run: RunStatus }): VNode {
  const isSwitching = useSignal(false);
  const path = `viewer/runs/${id}`;
  const switchModel = async (): Promise<void> => {
    isSwitching.value = true;
    await attempt(async () => {
      await request(`${path}/use`, { method: isInUse ? 'DELETE' : 'PUT' });
      opened.value?.analyze();
    });
    isSwitching.value = false;
  };
  const remove = (): void => {
    if (confirm(`Delete the run ${id} and its model? This cannot be undone.`))
      void attempt(() => request(path, { method: 'DELETE' }));
  };
  if (state === 'running')
    return (
      <button onClick={() => attempt(() => request(`${path}/stop`, { method: 'POST' }))}>
        Stop
      </button>
    );
  const verb = isInUse ? 'Switch back' : 'Use this model';
  return (
    <>
      {hasModel && (
        <button class={isInUse ? '' : 'primary'} disabled={isSwitching.value} onClick={switchModel}>
          {isSwitching.value && <Spinner />} {isSwitching.value ? 'Loading' : verb}
        </button>
      )}
      {!isInUse && <IconButton icon="bin" label={`Delete ${id}`} onClick={remove} />}
    </>
  );
}

function Outcome({ run }: { run: RunStatus }): VNode {
  const { state, progress, validation, error, hasModel } = run;
  if (state === 'running') {
    const share = progress && progress.done / progress.total;
    const facts = [progress?.title ?? 'Starting', share && percent(share), progress?.detail];
    return (
      <label class="progress">
        <small>{facts.filter(Boolean).join(' · ')}</small>
        <progress value={share || 0} />
      </label>
    );
  }
  if (error) return <p class="fault">{sentence(error)}</p>;
  if (!validation)
    return (
      <p>{hasModel ? 'Its model has the best weights up to the stop.' : 'It had no model yet.'}</p>
    );
  const [[name, score]] = Object.entries(validation.scores);
  return (
    <p>
      Its best {scoreLabel(name)} was <b>{score.toFixed(2)}</b>, on{' '}
      {counted(validation.samples, 'page')} that it did not learn from.
    </p>
  );
}

export function RunCard({ run }: { run: RunStatus }): VNode {
  const { id, lesson, state, isInUse, pages, startedAt, problems } = run;
  const standing = isInUse ? 'in use' : state;
  return (
    <article class="card run" aria-label={id}>
      <header class="row wrap">
        <div class="grow">
          <h3 class="row">
            {LESSON_NAMES[lesson]}
            <span class="badge" data-state={standing} role="status">
              {capitalised(standing)}
            </span>
          </h3>
          <small>
            <code>{id}</code> · {counted(pages, 'page')} · {when(startedAt)}
          </small>
        </div>
        <Actions run={run} />
      </header>
      <Outcome run={run} />
      {problems.length > 0 && (
        <details>
          <summary class="fault">{counted(problems.length, 'page')} left out</summary>
          {problems.map((problem) => (
            <p key={problem}>{problem}</p>
          ))}
        </details>
      )}
      <Curves run={run} />
    </article>
  );
}
