import { z } from 'zod';
import { upTo } from '../dit/architecture.js';
import { RESNET_KINDS } from '../resnet/resnet.js';

/** The longest sequence, special tokens included. */
export const MOST_TOKENS = 512;
/** Of the normal distribution that new weights are drawn from. */
export const DEVIATION = 0.02;
/** The size that a page is stretched to for the visual branch, which gives 192 cells. */
export const IMAGE_SIZE = { width: 384, height: 512 } as const;

const visionSchema = z.object({
  resnet: z.enum(RESNET_KINDS),
  width: upTo(4096),
  height: upTo(4096),
  /** The channels of ResNet's first layer, where they are not the usual 64. */
  stemWidth: upTo(256).optional(),
});

export const docFormerArchitectureSchema = z
  .object({
    family: z.literal('docformer'),
    width: upTo(8192),
    depth: upTo(128),
    heads: upTo(128),
    mlpWidth: upTo(32768),
    vocabulary: upTo(1_000_000),
    layerNormEpsilon: z.number().positive(),
    /** `warm` adds positions to the words and ends with `[SEP]`, as BERT's weights expect. */
    profile: z.enum(['paper', 'warm']),
    /** `fine` tables have a row for each value. `coarse` ones have 64, and learn from few pages. */
    spatialTables: z.enum(['fine', 'coarse']),
    /** Whether scores have the shared spatial term and the two 1D relative terms. */
    spatialAttention: z.boolean(),
    /** Whether text scores have a learnt bias by where two boxes lie. The paper has none. */
    geometryBias: z.boolean(),
    /** The length of a vector of each token's own, which is mapped and added to its embedding. */
    wordFeatures: z.number().int().min(0).max(4096),
    vision: visionSchema.nullable(),
  })
  .refine(({ width, heads }) => width % heads === 0, {
    path: ['heads'],
    message: 'must divide the width',
  });

export type DocFormerArchitecture = z.infer<typeof docFormerArchitectureSchema>;
export type VisionArchitecture = z.infer<typeof visionSchema>;

function published(width: number, depth: number, heads: number): DocFormerArchitecture {
  return {
    family: 'docformer',
    width,
    depth,
    heads,
    mlpWidth: 4 * width,
    vocabulary: 30522,
    layerNormEpsilon: 1e-12,
    profile: 'paper',
    spatialTables: 'fine',
    spatialAttention: true,
    geometryBias: false,
    wordFeatures: 0,
    vision: { resnet: 'resnet50', ...IMAGE_SIZE },
  };
}

function compact(width: number, depth: number, heads: number): DocFormerArchitecture {
  return {
    ...published(width, depth, heads),
    profile: 'warm',
    spatialTables: 'coarse',
    geometryBias: true,
    vision: { resnet: 'resnet18', ...IMAGE_SIZE },
  };
}

export const DOCFORMER_PRESETS: ReadonlyMap<string, DocFormerArchitecture> = new Map([
  [
    'docformer-tiny',
    {
      ...compact(128, 4, 4),
      vision: { resnet: 'resnet18', width: 96, height: 128, stemWidth: 16 },
    },
  ],
  ['docformer-small', compact(384, 6, 12)],
  ['docformer-base', published(768, 12, 12)],
  ['docformer-large', published(1024, 24, 16)],
]);
