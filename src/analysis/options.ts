import { z } from 'zod';
import { commonOptionsSchema } from '../tasks/options.js';

export const PARTS = ['class', 'regions', 'words', 'entities'] as const;
export type Part = (typeof PARTS)[number];

export const analyzeOptionsSchema = commonOptionsSchema.extend({
  /** What to compute. By default all of it, but entities only on forms unless an extractor is given. */
  only: z.array(z.enum(PARTS)).min(1).readonly().optional(),
  /** Each replaces the built-in model of its task. */
  models: z.array(z.string()).readonly().optional(),
  /** A word file, or a folder of them, to use in place of text layers and OCR. */
  words: z.string().optional(),
  /** Ranges such as `1-3,7`. */
  pages: z.string().optional(),
});

export type AnalyzeOptions = z.infer<typeof analyzeOptionsSchema>;

/** What one call of an open Analyzer may set for itself. */
export const callOptionsSchema = analyzeOptionsSchema
  .pick({ only: true, pages: true, password: true })
  .extend({
    /** Ends the call, which then throws the signal's reason. */
    signal: z
      .custom<AbortSignal>((value) => value instanceof AbortSignal, 'it is not an AbortSignal')
      .optional(),
  });

export type CallOptions = z.infer<typeof callOptionsSchema>;
