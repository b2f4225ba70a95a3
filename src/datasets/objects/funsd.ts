// The words of FUNSD's forms, as objects.
import { z } from 'zod';
import { parseWith, readJson } from '../../system/files.js';
import type { LabelFormat } from './format.js';

const CLASSES = ['word'];

export const funsdWord = z.object({
  text: z.string(),
  box: z.tuple([z.number(), z.number(), z.number(), z.number()]),
});
const schema = z.object({ form: z.array(z.object({ words: z.array(funsdWord) })) });

export const funsd: LabelFormat = {
  name: 'FUNSD',
  hasFilePerPage: true,
  matches: (head) => /^\s*\{/.test(head) && /"form"\s*:\s*\[/.test(head),

  async read(file, images) {
    const { form } = parseWith(schema, await readJson(file), file);
    const objects = form
      .flatMap(({ words }) => words)
      // FUNSD has words with no area, which its own metric discards.
      .filter(({ box: [x1, y1, x2, y2] }) => x1 !== x2 && y1 !== y2)
      .map(({ text, box }) => ({ label: CLASSES[0], box, isCrowd: text.trim() === '' }));
    return { pages: [{ file, image: images.ofPage(file), objects }], classes: CLASSES };
  },
};
