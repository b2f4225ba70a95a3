import { z } from 'zod';
import { fieldKindSchema } from '../../datasets/entities/fields.js';
import { textConfigSchema } from '../docformer/config.js';

const fieldSchema = z.object({
  label: z.string(),
  kind: fieldKindSchema,
  /** Whether a document may have several values, as a contract has parties. */
  isRepeated: z.boolean(),
});

export const extractorConfigSchema = textConfigSchema.extend({
  task: z.literal('extract'),
  /** Whether words point to the word before them, and answers to their questions. */
  pointers: z.boolean(),
  links: z.boolean(),
  /** The labels that were learnt from values, and are given as fields. */
  fields: z.array(fieldSchema),
});

export type ExtractorConfig = z.infer<typeof extractorConfigSchema>;
