import type { Word } from '../../documents/page.js';
import { labelKey } from '../classes/labels.js';
import type { EntityPage } from './labels.js';
import { withoutEmpty } from './transfer.js';

/** A run of words with one label, or with none. */
export interface Passage {
  label?: string;
  words: readonly Word[];
}

/** The passages' words in their order, less blank ones. `links` are between passages. */
export function contentOf(
  passages: readonly Passage[],
  links: EntityPage['links'] = [],
): Pick<EntityPage, 'words' | 'entities' | 'links'> {
  const words: Word[] = [];
  const entities = passages.map((passage) => {
    const indices = passage.words
      .map(({ text, box }) => ({ text: text.trim().normalize(), box }))
      .filter(({ text }) => text !== '')
      .map((word) => words.push(word) - 1);
    return { label: passage.label ?? '', words: passage.label === undefined ? [] : indices };
  });
  return { words, ...withoutEmpty(entities, links) };
}

/** FUNSD's label `other` is the lack of one. */
export function passageOf(label: string, words: readonly Word[]): Passage {
  return labelKey(label) === 'other' ? { words } : { label, words };
}
