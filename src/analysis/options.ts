import { z } from 'zod';
import { commonOptionsSchema } from '../tasks/options.js';

export const PARTS = ['class', 'regions', 'words'] as const;

export const analyzeOptionsSchema = commonOptionsSchema.extend({
  /** What to compute. All of it, by default. */
  only: z.array(z.enum(PARTS)).min(1).readonly().optional(),
  /** Each replaces the built-in model of its task. */
  models: z.array(z.string()).readonly().optional(),
  /** A word file, or a folder of them, to use in place of text layers and OCR. */
  words: z.string().optional(),
  /** Tesseract's codes for OCR, the main language first. English, by default. */
  languages: z.array(z.string()).min(1).readonly().optional(),
  /** Ranges such as `1-3,7`. */
  pages: z.string().optional(),
});

export type AnalyzeOptions = z.infer<typeof analyzeOptionsSchema>;
