// What a user has corrected or confirmed on one page. A part that is absent teaches nothing.
import { z } from 'zod';
import { areaOf, clipBox } from '../../geometry/box.js';
import { labelFault } from './labels.js';

const label = z.string().superRefine((text, context) => {
  const fault = labelFault(text);
  if (fault) context.addIssue(fault);
});
const box = z.tuple([z.number(), z.number(), z.number(), z.number()]);
const index = z.int().nonnegative();

export const correctionSchema = z
  .strictObject({
    width: z.number().positive(),
    height: z.number().positive(),
    class: label.optional(),
    regions: z.array(z.object({ label, box })).optional(),
    /** Entities name these by index, and another release may read the page otherwise. */
    words: z.array(z.object({ text: z.string(), box })).optional(),
    entities: z.array(z.object({ label, words: z.array(index).min(1) })).optional(),
    /** A question and its answer, as indices into `entities`. */
    links: z.array(z.tuple([index, index])).optional(),
    fields: z.array(z.object({ key: z.string(), value: z.string() })).optional(),
  })
  .refine(
    ({ regions = [], ...page }) => regions.every(({ box }) => areaOf(clipBox(box, page)) > 0),
    'a region has no area on the page',
  )
  .refine(({ entities = [], words = [] }) => {
    const used = entities.flatMap((entity) => entity.words);
    return new Set(used).size === used.length && used.every((word) => word < words.length);
  }, "an entity has a word that the page lacks, or another entity's")
  .refine(
    ({ links = [], entities = [] }) => links.flat().every((end) => end < entities.length),
    'a link has an end that is no entity',
  );

export type Correction = z.infer<typeof correctionSchema>;

/** A `revision` names one state of a page, so that a stale window cannot overwrite a newer one. */
export const savedPageSchema = z.object({
  number: z.int().positive(),
  revision: z.string(),
  savedAt: z.iso.datetime(),
  /** The size of the page's picture, to which the training files' boxes are scaled. */
  picture: z.object({ width: z.int().positive(), height: z.int().positive() }),
  correction: correctionSchema,
});

export type SavedPage = z.infer<typeof savedPageSchema>;

export const changeSchema = z.strictObject({
  /** The revision that the change was made to, if the page had one. */
  revision: z.string().optional(),
  /** Without one, the page's corrections are taken back. */
  correction: correctionSchema.optional(),
});

export type Change = z.infer<typeof changeSchema>;
