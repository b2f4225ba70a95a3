import type { VNode } from 'preact';
import type { Lesson } from '../../server/corrections/labels.js';
import { content } from '../state/actions.js';
import { confirming, reverting } from '../state/edits.js';
import { apply } from '../state/history.js';
import { sheet } from '../state/session.js';
import { percent } from './wording.js';

/** Whether a part of the page is the model's guess or training data, and the way to the other. */
export function Standing({ lesson, score }: { lesson: Lesson; score?: number }): VNode {
  const isTaught = Boolean(sheet.value?.correction.value?.[lesson]);
  const guess = `The model’s guess${score === undefined ? '' : `, ${percent(score)} sure`}`;
  const verb = isTaught ? 'Revert' : 'Confirm';
  return (
    <p class={isTaught ? 'standing taught' : 'standing'}>
      {isTaught ? 'Yours: it will be trained on' : guess}
      <button
        class="link"
        aria-label={`${verb} the ${lesson}`}
        onClick={() => apply(isTaught ? reverting(lesson) : confirming(content.value, lesson))}
      >
        {verb}
      </button>
    </p>
  );
}
