import { z } from 'zod';
import { docFormerArchitectureSchema } from '../../models/docformer/architecture.js';
import { FORMAT_VERSION } from '../../weights/model-folder.js';

/** What every model on DocFormer has in its `config.json`. */
export const textConfigSchema = z.object({
  formatVersion: z.literal(FORMAT_VERSION),
  architecture: docFormerArchitectureSchema,
  labels: z.array(z.string()).min(1),
  lowerCase: z.boolean(),
  /** WordPiece's pieces in the order of their ids, with a space between. */
  vocabulary: z.string(),
});

export type TextConfig = z.infer<typeof textConfigSchema>;

/** Whether a Pagewise model's `config.json` is of one on DocFormer. */
export function isDocFormer(config: unknown): boolean {
  return z.object({ architecture: z.object({ family: z.literal('docformer') }) }).safeParse(config)
    .success;
}
