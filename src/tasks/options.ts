import { z } from 'zod';
import { UsageError } from '../system/errors.js';
import type { ProgressListener } from '../system/progress.js';

export const PRECISIONS = ['int8', 'fp32'] as const;
export const DEVICES = ['cpu'] as const;

export const commonOptionsSchema = z.strictObject({
  /** `int8` by default. `fp32` gives the exact model, on an image's own pixels. */
  precision: z.enum(PRECISIONS).optional(),
  device: z.enum(DEVICES).optional(),
  /** Every core, by default. */
  threads: z.number().int().min(1).max(1024).optional(),
  /** Opens locked PDFs. */
  password: z.string().optional(),
  /** Tesseract's codes for OCR, the main language first. English, by default. */
  languages: z.array(z.string()).min(1).readonly().optional(),
  onProgress: z.custom<ProgressListener>((value) => typeof value === 'function').optional(),
});

export type CommonOptions = z.infer<typeof commonOptionsSchema>;

/**
 * Whose words an extractor is given: those of the labels, in their order; the same, in reading
 * order; or those of the text layer or OCR. A document whose labels have no words has only the last.
 */
export const WORD_SOURCES = ['given', 'ordered', 'read'] as const;
export type WordSource = (typeof WORD_SOURCES)[number];

export const evaluateOptionsSchema = commonOptionsSchema.extend({
  /** `given`, by default. */
  words: z.enum(WORD_SOURCES).optional(),
});

export type EvaluateOptions = z.infer<typeof evaluateOptionsSchema>;

/** Checks the options of a call. A wrong or unknown one is a `UsageError`. */
export function parseOptions<T>(schema: z.ZodType<T>, options: unknown): T {
  const result = schema.safeParse(options);
  if (result.success) return result.data;
  const [{ path, message }] = result.error.issues;
  throw new UsageError(path.length > 0 ? `the option ${String(path[0])}: ${message}` : message);
}
