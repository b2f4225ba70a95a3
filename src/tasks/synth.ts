import { z } from 'zod';
import type { PageKind } from '../datasets/synth/page.js';
import { commonOptionsSchema, parseOptions } from './options.js';

const synthOptionsSchema = commonOptionsSchema.pick({ onProgress: true }).extend({
  pages: z.number(),
  /** The same seed draws the same pages. */
  seed: z.number().int().default(0),
  /** A mix of all kinds, by default. The drawing code checks them, and is loaded only when needed. */
  kinds: z.array(z.custom<PageKind>()).readonly().optional(),
});

export type SynthOptions = z.input<typeof synthOptionsSchema>;

/** Fills a new or empty folder with made-up pages and their labels. */
export async function synth(out: string, options: SynthOptions): Promise<void> {
  const parsed = parseOptions(synthOptionsSchema, options);
  await (await import('../datasets/synth/write.js')).writeSyntheticPages(out, parsed);
}
