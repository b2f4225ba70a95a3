// FUNSD, with a file for each form, and XFUND, with the same entities in one file.
import { z } from 'zod';
import { statedSize } from '../../documents/word-files/listing.js';
import { causeOf, InputError } from '../../system/errors.js';
import { parseWith, readJson } from '../../system/files.js';
import { labelKey } from '../classes/labels.js';
import { funsd as funsdWords, funsdWord } from '../objects/funsd.js';
import type { EntityFormat, StatedDocument } from './format.js';
import type { EntityPage } from './labels.js';
import { contentOf, eachOnce } from './passages.js';

const UNLABELLED = 'other';

const id = z.union([z.number(), z.string()]).transform(String);
const formSchema = z.array(
  z.object({
    id: id.optional(),
    label: z.string().trim(),
    words: z.array(funsdWord),
    linking: z.array(z.tuple([id, id])).default([]),
  }),
);
const xfundSchema = z.object({
  documents: z.array(
    z.object({
      // A form is checked on its own, so that a bad one costs only its page.
      document: z.unknown(),
      img: z.object({
        fname: z.string(),
        width: z.number().optional(),
        height: z.number().optional(),
      }),
    }),
  ),
});

type Form = z.infer<typeof formSchema>;

/** Links of other kinds, such as from a header to its questions, are dropped. */
function linksOf(form: Form): EntityPage['links'] {
  const ids = form.map((entity, index) => entity.id ?? String(index));
  const indexOf = (id: string): number => {
    const index = ids.indexOf(id);
    if (index >= 0 && index === ids.lastIndexOf(id)) return index;
    const holders = index < 0 ? 'no entity has' : 'several entities have';
    throw new InputError(`a link names the id ${id}, which ${holders}: mend or remove it`);
  };
  const links = form
    .flatMap(({ linking }) => linking)
    .flatMap((link): EntityPage['links'] => {
      const ends = link.map(indexOf);
      const [question, answer] = ['question', 'answer'].map((label) =>
        ends.find((end) => labelKey(form[end].label) === label),
      );
      return question === undefined || answer === undefined ? [] : [[question, answer]];
    });
  return eachOnce(links);
}

function readForm(value: unknown): Pick<StatedDocument, 'content' | 'fault'> {
  try {
    const form = parseWith(formSchema, value, 'its entities');
    const passages = form.map(({ label, words }) =>
      labelKey(label) === UNLABELLED ? { words } : { label, words },
    );
    return { content: contentOf(passages, linksOf(form)) };
  } catch (error) {
    return { fault: causeOf(error) };
  }
}

const hasEntities = (head: string): boolean => /"label"\s*:\s*"(?!other")/i.test(head);

export const funsd: EntityFormat = {
  name: 'FUNSD',
  hasFilePerDocument: true,
  matches: (head) => funsdWords.matches(head),
  isForEntities: hasEntities,

  async read(file, { images }) {
    const { form } = parseWith(z.object({ form: z.unknown() }), await readJson(file), file);
    return { documents: [{ file, image: images.ofPage(file), ...readForm(form) }] };
  },
};

export const xfund: EntityFormat = {
  name: 'XFUND',
  hasFilePerDocument: false,
  matches: (head) => /^\s*\{/.test(head) && /"documents"\s*:\s*\[.*"document"\s*:\s*\[/s.test(head),
  isForEntities: hasEntities,

  async read(file, { images }) {
    const { documents } = parseWith(xfundSchema, await readJson(file), file);
    return {
      documents: documents.map(({ document, img }) => ({
        file,
        image: images.named(file, img.fname),
        size: statedSize(img.width, img.height),
        ...readForm(document),
      })),
    };
  },
};
