import { z } from 'zod';
import { PARTS } from '../analysis/options.js';
import { FORMAT_TRAITS, OUTPUT_FORMATS } from '../analysis/outputs/catalogue.js';
import { parsePageRanges } from '../analysis/page-ranges.js';
import { causeOf } from '../system/errors.js';

const FORMATS = [...OUTPUT_FORMATS, 'pages'] as const;
export type Format = (typeof FORMATS)[number];

export const JSON_LINES = 'application/x-ndjson';

export const mediaTypeOf = (format: Format): string =>
  format === 'pages' ? JSON_LINES : FORMAT_TRAITS[format].mediaType;

const pages = z.string().superRefine((text, context) => {
  try {
    parsePageRanges(text);
  } catch (error) {
    context.addIssue(causeOf(error));
  }
});

/** It is strict, so that nobody believes that a model or a path was heeded. */
export const analyzeQuerySchema = z.strictObject({
  only: z
    .string()
    .transform((text) => text.split(',').map((part) => part.trim()))
    .pipe(z.array(z.enum(PARTS)))
    .optional()
    .describe(`What to compute, of ${PARTS.join(',')}. By default, what the format needs.`),
  pages: pages.optional().describe('Ranges such as 1-3,7,10-. All, by default.'),
  format: z
    .enum(FORMATS)
    .default('json')
    .describe('`pages` gives a line of JSON for each page as it is done. `png` is of one page.'),
  name: z.string().max(255).default('').describe('Only a label, for `source` in the result.'),
});

export type AnalyzeQuery = z.infer<typeof analyzeQuerySchema>;
