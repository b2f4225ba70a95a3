import { z } from 'zod';
import { ditArchitectureSchema, upTo } from '../dit/architecture.js';

/** The coarsest map of a trunk has this stride, so a page is padded to a multiple of it. */
export const LARGEST_STRIDE = 32;

const upToOrNone = (limit: number): z.ZodNumber => z.number().int().nonnegative().max(limit);
const fraction = z.number().min(0).max(1);
const pixels = z.number().positive().max(10000);

/** The best `count` stay, and beyond those all that score over `floor`, so a crowded page is whole. */
const quotaSchema = z.object({ count: upTo(20000), floor: fraction });
export type Quota = z.infer<typeof quotaSchema>;

const trunkSchema = z.discriminatedUnion('kind', [
  z.object({
    kind: z.literal('adapters'),
    /** The blocks, from 0, whose outputs become the maps at strides 4, 8, 16 and 32. */
    taps: z.array(upToOrNone(127)).length(4),
  }),
  z.object({
    kind: z.literal('stem'),
    /** Convolutions at strides 4, 8, 16 and 32. The transformer reads the last of them. */
    stages: z.array(z.object({ width: upTo(2048), blocks: upToOrNone(32) })).length(4),
  }),
]);

export const detectorArchitectureSchema = z
  .object({
    family: z.literal('rcnn'),
    backbone: ditArchitectureSchema,
    trunk: trunkSchema,
    pyramidWidth: upTo(1024),
    /** The stride of the finest level. Each further level has twice the stride. */
    finestStride: z.literal([4, 8]),
    /** For each level, the width and height of its anchors. */
    anchors: z
      .array(
        z
          .array(z.tuple([pixels, pixels]))
          .min(1)
          .max(16),
      )
      .min(1)
      .max(5),
    /** Whether an anchor has a score for each class, and not one for all. */
    objectnessPerClass: z.boolean(),
    proposals: quotaSchema,
    /** How many of the finest levels boxes are pooled from. */
    pooledLevels: upTo(4),
    boxHead: z.object({
      /** One stage is Mask R-CNN's head, and more are a cascade. */
      stages: upTo(3),
      width: upTo(4096),
      bins: upTo(28),
      /** How many of those bins lie outside the box, on each side. */
      margin: upToOrNone(4),
      boxesPerClass: z.boolean(),
    }),
    /** `null` for a detector that gives boxes alone. */
    maskHead: z.object({ depth: upToOrNone(16) }).nullable(),
    detections: quotaSchema,
    /** Whether objects never lie in one another, whatever their classes. */
    disjoint: z.boolean().default(false),
  })
  .refine(
    ({ anchors }) => anchors.every(({ length }) => length === anchors[0].length),
    'each level needs as many anchors',
  )
  .refine(
    ({ finestStride, anchors, pooledLevels }) =>
      pooledLevels <= anchors.length && finestStride * 2 ** (anchors.length - 2) <= LARGEST_STRIDE,
    'it has too few or too many levels',
  )
  .refine(
    ({ boxHead }) => boxHead.bins > 2 * boxHead.margin,
    'its margin leaves no bin for the box',
  )
  .refine(
    ({ trunk, backbone: { depth, patchSize, channels } }) =>
      trunk.kind === 'adapters'
        ? patchSize === 16 && trunk.taps.every((tap) => tap < depth)
        : patchSize === 1 && channels === trunk.stages[3].width,
    'its backbone does not fit its trunk: adapters need patches of 16 pixels',
  );

export type DetectorArchitecture = z.infer<typeof detectorArchitectureSchema>;

/** The stride of each level that has anchors. */
export function stridesOf({ finestStride, anchors }: DetectorArchitecture): number[] {
  return anchors.map((_, level) => finestStride * 2 ** level);
}

/** How many channels a page is given in. A stem reads grey. */
export function pageChannels({ trunk, backbone }: DetectorArchitecture): number {
  return trunk.kind === 'stem' ? 1 : backbone.channels;
}
