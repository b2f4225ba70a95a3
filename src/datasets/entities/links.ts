import { InputError } from '../../system/errors.js';
import { labelKey } from '../classes/labels.js';
import type { EntityPage } from './labels.js';

export const isQuestion = (label: string): boolean => /^(question|key)$/.test(labelKey(label));
const isAnswer = (label: string): boolean => /^(answer|value)$/.test(labelKey(label));

/**
 * Pairs of ids as pairs of indices into `ends`, each once. Where labels say which end is the
 * question or the answer, they set the direction, and a link to a header or the like is dropped.
 */
export function linksOf(
  pairs: readonly (readonly [unknown, unknown])[],
  ends: readonly { id: unknown; label: string }[],
): EntityPage['links'] {
  const ids = ends.map(({ id }) => id);
  const indexOf = (id: unknown): number => {
    const index = ids.indexOf(id);
    if (index >= 0 && index === ids.lastIndexOf(id)) return index;
    const holders = index < 0 ? 'no entity has' : 'several entities have';
    throw new InputError(`a link names the id ${String(id)}, which ${holders}: mend or remove it`);
  };
  const links = pairs.flatMap((pair): EntityPage['links'] => {
    const [from, to] = pair.map(indexOf);
    const [question, answer] = [isQuestion, isAnswer].map((isSuch) =>
      [from, to].find((end) => isSuch(ends[end].label)),
    );
    if (question !== undefined && answer !== undefined) return [[question, answer]];
    return question === undefined && answer === undefined && from !== to ? [[from, to]] : [];
  });
  return [...new Map(links.map((link) => [link.join(), link])).values()];
}
