import { type Box, unionOf } from '../../geometry/box.js';
import type { Word } from '../page.js';
import { clustersOf } from './clusters.js';
import { boundsOf, grow, heightOf, type PlacedWord, widthOf } from './measures.js';

export function isSideways({ text, box }: Word): boolean {
  return text.length >= 4 && heightOf(box) > 1.8 * widthOf(box);
}

/**
 * Makes one word of each line that runs up or down the page, such as a stamp in the margin or the
 * name of an axis. Its words would otherwise be dealt out to the lines beside them.
 */
export function joinSidewaysWords(words: readonly PlacedWord[]): PlacedWord[] {
  const reachOf = (box: Box): Box => grow(box, 0, 0.8 * widthOf(box));
  const lineUp = (a: Box, b: Box): boolean =>
    Math.abs(a[0] - b[0]) + Math.abs(a[2] - b[2]) < 0.4 * widthOf(a);
  const runs = clustersOf(words, words.filter(isSideways), reachOf, lineUp);
  const joined = new Set(runs.flat());
  return [...words.filter((word) => !joined.has(word)), ...runs.map(joinRun)];
}

/** Boxes cannot tell up from down, so the order that the words were given in decides. */
function joinRun(run: PlacedWord[]): PlacedWord {
  run.sort((a, b) => a.box[1] - b.box[1]);
  if (run[0].given > run[run.length - 1].given) run.reverse();
  return {
    text: run.map(({ text }) => text).join(' '),
    box: boundsOf(run),
    shown: unionOf(run.map(({ shown }) => shown)),
    given: run[0].given,
  };
}
