import type { Word } from '../../documents/page.js';

/** A page as FUNSD's JSON. `links` pair a question with its answer, as indices into `entities`. */
export function formatFunsd(
  words: readonly Word[],
  entities: readonly { label: string; words: readonly number[] }[],
  links: readonly (readonly number[])[],
): string {
  const taken = new Set(entities.flatMap((entity) => entity.words));
  const others = [...words.keys()]
    .filter((word) => !taken.has(word))
    .map((word) => ({ label: 'other', words: [word] }));
  const form = [...entities, ...others]
    .map((entity, id) => ({ id, ...entity }))
    .sort((a, b) => a.words[0] - b.words[0])
    .map(({ id, label, words: own }) => ({
      id,
      label,
      words: own.map((word) => words[word]),
      linking: links.filter((link) => link.includes(id)),
    }));
  return JSON.stringify({ form });
}
