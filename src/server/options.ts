import { z } from 'zod';
import { analyzeOptionsSchema } from '../analysis/options.js';
import { LIMITS } from '../documents/limits.js';
import { commonOptionsSchema } from '../tasks/options.js';

export type NoticeListener = (message: string) => void;

export const serveOptionsSchema = commonOptionsSchema.extend({
  port: z.int().min(0).max(65535).default(8420),
  host: z.string().min(1).default('127.0.0.1'),
  token: z
    .string()
    .regex(/^[!-~]+$/, 'give ASCII letters, digits or signs, with no spaces')
    .optional(),
  /** Names of the server besides `localhost`, the machine's own name and addresses. */
  allowedHosts: z
    .array(z.string().toLowerCase().pipe(z.hostname('give a name with no scheme or port')))
    .default([]),
  models: analyzeOptionsSchema.shape.models,
  corrections: z.string().min(1).default('pagewise-corrections'),
  /** How many requests may wait for their turn. */
  queue: z.int().min(0).default(16),
  maxMegabytes: z
    .number()
    .positive()
    .max(LIMITS.fileBytes / 1e6)
    .default(100),
  /** Hears of what no request is told, such as a worker's crash. */
  onNotice: z.custom<NoticeListener>((value) => typeof value === 'function').optional(),
});

export type ServeOptions = z.input<typeof serveOptionsSchema>;
export type ServeSettings = z.output<typeof serveOptionsSchema>;
