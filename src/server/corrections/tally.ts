// How much the corrections can teach.
import { labelKey } from '../../datasets/classes/labels.js';
import { groupBy } from '../../datasets/split.js';
import type { Correction } from './correction.js';
import type { Lesson } from './labels.js';
import { filledFields } from './training-files.js';

export interface Tally {
  pages: number;
  labels: { label: string; count: number }[];
  /** Why a run cannot start yet, and what to do. */
  lack?: string;
}

function labelsOf(correction: Correction, lesson: Lesson): string[] | undefined {
  if (lesson === 'class') return correction.class ? [correction.class] : undefined;
  if (lesson === 'fields') return filledFields(correction)?.map(({ key }) => key);
  return correction[lesson]?.map(({ label }) => label);
}

/** A run sets a page aside to score itself on, and needs another to learn from. */
function lackOf(lesson: Lesson, filled: number, labels: Tally['labels']): string | undefined {
  if (lesson !== 'class') {
    const need = `correct or confirm the ${lesson} of at least two pages that have some`;
    return filled < 2 ? `${need}: one to learn from, and one to score on` : undefined;
  }
  if (labels.length < 2) return 'correct or confirm pages of at least two classes';
  return filled === labels.length
    ? 'give one of the classes a second page, for the run to score itself on'
    : undefined;
}

export function tallyOf(corrections: readonly Correction[], lesson: Lesson): Tally {
  const pages = corrections
    .map((correction) => labelsOf(correction, lesson))
    .filter((labels) => labels !== undefined);
  const labels = [...groupBy(pages.flat(), labelKey).values()]
    .map((same) => ({ label: same[0], count: same.length }))
    .sort((a, b) => b.count - a.count);
  const filled = pages.filter(({ length }) => length > 0).length;
  return { pages: pages.length, labels, lack: lackOf(lesson, filled, labels) };
}
