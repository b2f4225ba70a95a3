import type { VNode } from 'preact';
import { LESSONS, type Lesson } from '../../server/corrections/labels.js';
import type { Tally } from '../../server/corrections/tally.js';
import type { Overview } from '../../server/viewer-answers.js';
import { request } from '../state/api.js';
import { flush } from '../state/saving.js';
import { attempt } from '../state/server.js';
import { Message } from './controls.js';
import { Tag } from './labels.js';
import { LESSON_NAMES, RunCard } from './run-card.js';
import { counted, sentence } from './wording.js';

const LABELS_SHOWN = 8;
/** A detector's recipe shows thousands of pages, however few there are. */
const DETECTOR_MINUTES = 5;

interface LessonProps {
  lesson: Lesson;
  tally: Tally;
  isBusy: boolean;
}

function LessonCard({ lesson, tally: { pages, labels, lack }, isBusy }: LessonProps): VNode {
  const name = LESSON_NAMES[lesson];
  const start = (event: SubmitEvent): void => {
    event.preventDefault();
    const minutes =
      Number(new FormData(event.target as HTMLFormElement).get('minutes')) || undefined;
    void attempt(() => flush().then(() => request('viewer/runs', { body: { lesson, minutes } })));
  };
  return (
    <form class="card lesson" aria-label={name} onSubmit={start}>
      <h3 class="row">
        <span class="grow">{name}</span> <small>{counted(pages, 'page')}</small>
      </h3>
      {labels.length > 0 && (
        <div class="row wrap tight">
          {labels.slice(0, LABELS_SHOWN).map((each) => (
            <Tag key={each.label} {...each} />
          ))}
          {labels.length > LABELS_SHOWN && <small>and {labels.length - LABELS_SHOWN} more</small>}
        </div>
      )}
      {lack ? (
        <small>Too little to train on. {sentence(lack)}</small>
      ) : (
        <div class="row">
          <label class="row grow">
            <small>Minutes</small>
            <input
              name="minutes"
              type="number"
              min="0.1"
              step="any"
              placeholder="auto"
              defaultValue={lesson === 'regions' ? DETECTOR_MINUTES : ''}
            />
          </label>
          <button
            class="primary"
            disabled={isBusy}
            title={isBusy ? 'One run at a time' : undefined}
          >
            Train
          </button>
        </div>
      )}
    </form>
  );
}

export function Training({ overview: { tallies, runs } }: { overview: Overview }): VNode {
  const isBusy = runs.some(({ state }) => state === 'running');
  return (
    <div class="column training">
      <header>
        <h1>Train on your corrections</h1>
        <p class="lead">
          A run learns from the pages that you corrected or confirmed. Its model may know only their
          labels, and you can always switch back.
        </p>
      </header>
      <section>
        <h2>What you have taught</h2>
        {LESSONS.map((lesson) => (
          <LessonCard key={lesson} lesson={lesson} tally={tallies[lesson]} isBusy={isBusy} />
        ))}
      </section>
      <section>
        <h2>Runs</h2>
        {runs.map((run) => (
          <RunCard key={run.id} run={run} />
        ))}
        {runs.length === 0 && (
          <div class="card">
            <Message icon="curve" title="No runs yet">
              <p>Correct or confirm some pages, and start one. Its curve will show here.</p>
            </Message>
          </div>
        )}
      </section>
    </div>
  );
}
