// What the model says of each word of a page, from the window in which that word is furthest from a cut.
import { indexOfLargest } from '../../metrics/classification.js';
import { InputError } from '../../system/errors.js';
import type { FloatArray } from '../../tensor/array.js';
import type { Feeds } from '../../tensor/session.js';
import type { Encoding, Window } from '../docformer/windows.js';

/** A weaker pointer cannot make a link. */
const LEAST_POINTER = 0.02;

export interface WordReading {
  /** The probabilities of O, then of B and I of each class. */
  tags: Float32Array;
  /** The likeliest word before it in its entity, and the probability that there is none. */
  previous?: { word: number; none: number };
  /** The words that may end its question, with their probabilities. */
  questions: [word: number, probability: number][];
}

export type WindowOutputs = Record<string, FloatArray | undefined>;

/** The words that each window speaks for: up to the middle of its overlap with the next. */
export function sharesOf(windows: readonly Window[]): Window[] {
  const border = (at: number): number => Math.floor((windows[at].end + windows[at + 1].start) / 2);
  return windows.map(({ start, end }, at) => ({
    start: at === 0 ? start : border(at - 1),
    end: at === windows.length - 1 ? end : border(at),
  }));
}

function rowOf({ shape, data }: FloatArray, row: number): Float32Array {
  return data.subarray(row * shape[1], (row + 1) * shape[1]);
}

function readingOf(
  { tags, previous, questions }: WindowOutputs,
  row: number,
  first: number,
): WordReading {
  const reading: WordReading = { tags: rowOf(tags as FloatArray, row), questions: [] };
  if (!reading.tags.every(Number.isFinite))
    throw new InputError('the model gives no finite score: its weights are damaged');
  if (previous) {
    const pointers = rowOf(previous, row);
    reading.previous = {
      word: first + indexOfLargest(pointers.subarray(0, Math.max(row, 1))),
      none: pointers[pointers.length - 1],
    };
  }
  if (questions) {
    const pointers = [...rowOf(questions, row).subarray(0, -1).entries()];
    reading.questions = pointers
      .filter(([, p]) => p >= LEAST_POINTER)
      .map(([word, p]) => [first + word, p]);
  }
  return reading;
}

export async function readWords(
  encoding: Encoding,
  run: (feeds: Feeds, window: Window) => Promise<WindowOutputs>,
): Promise<WordReading[]> {
  const windows = encoding.windows.filter(({ start, end }) => end > start);
  const readings: WordReading[] = [];
  for (const [at, { start, end }] of sharesOf(windows).entries()) {
    const outputs = await run(encoding.feeds(windows[at]), windows[at]);
    for (let word = start; word < end; word++)
      readings.push(readingOf(outputs, word - windows[at].start, windows[at].start));
  }
  return readings;
}
