import { z } from 'zod';

export const VOCABULARY_FILE = 'vocab.txt';
export const TOKENIZER_FILE = 'tokenizer_config.json';

export const textEncoderKindSchema = z.object({ model_type: z.enum(['bert', 'layoutlm']) });

/** Whether a `config.json` is that of a model which comes with a WordPiece vocabulary. */
export function describesTextEncoder(config: unknown): boolean {
  return textEncoderKindSchema.safeParse(config).success;
}
