// FUNSD, with a file for each form, and XFUND, with the same entities in one file.
import { z } from 'zod';
import { statedSize } from '../../documents/word-files/listing.js';
import { causeOf } from '../../system/errors.js';
import { parseWith, readJson } from '../../system/files.js';
import { funsd as funsdWords, funsdWord } from '../objects/funsd.js';
import type { EntityFormat, StatedDocument } from './format.js';
import type { EntityPage } from './labels.js';
import { isQuestion, linksOf } from './links.js';
import { contentOf, passageOf } from './passages.js';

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

function linksIn(form: Form): EntityPage['links'] {
  const ends = form.map(({ id, label }, index) => ({ id: id ?? String(index), label }));
  const pairs = form.flatMap(({ linking }) => linking);
  return linksOf(pairs, ends).filter(([question]) => isQuestion(form[question].label));
}

function readForm(value: unknown): Pick<StatedDocument, 'content' | 'fault'> {
  try {
    const form = parseWith(formSchema, value, 'its entities');
    const passages = form.map(({ label, words }) => passageOf(label, words));
    return { content: contentOf(passages, linksIn(form)) };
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
