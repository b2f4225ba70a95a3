import { z } from 'zod';

export const upTo = (limit: number): z.ZodNumber => z.number().int().positive().max(limit);

export const ditArchitectureSchema = z.object({
  family: z.literal('dit'),
  width: upTo(8192),
  depth: upTo(128),
  heads: upTo(128),
  headWidth: upTo(512),
  mlpWidth: upTo(32768),
  patchSize: upTo(64),
  /** The position table covers `grid` by `grid` patches, and is resampled for other sizes. */
  grid: upTo(256),
  /** 1 or 3 for pixels, and more behind a convolutional stem. */
  channels: upTo(8192),
  classToken: z.boolean(),
  /** What each block's γ starts from; `null` for blocks that have none. */
  layerScale: z.number().nullable(),
  layerNormEpsilon: z.number().positive(),
  /** What a classifier reads: the mean of the patch tokens, or the class token. */
  pooling: z.enum(['mean', 'class']),
});

export type DitArchitecture = z.infer<typeof ditArchitectureSchema>;

function preset(width: number, depth: number, layerScale: number): DitArchitecture {
  return {
    family: 'dit',
    width,
    depth,
    heads: width / 64,
    headWidth: 64,
    mlpWidth: 4 * width,
    patchSize: 16,
    grid: 14,
    channels: 3,
    classToken: true,
    layerScale,
    layerNormEpsilon: 1e-6,
    pooling: 'mean',
  };
}

export const DIT_PRESETS: ReadonlyMap<string, DitArchitecture> = new Map([
  ['dit-micro', { ...preset(128, 4, 1), heads: 4, headWidth: 32, channels: 1 }],
  ['dit-tiny', preset(192, 12, 0.1)],
  ['dit-small', preset(384, 12, 0.1)],
  ['dit-base', preset(768, 12, 0.1)],
  ['dit-large', preset(1024, 24, 1e-5)],
]);
