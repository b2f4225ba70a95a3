import { z } from 'zod';
import { upTo } from '../../models/dit/architecture.js';
import { detectorArchitectureSchema, pageChannels } from '../../models/rcnn/architecture.js';
import { int8PlanSchema } from '../../nn/int8.js';
import { FORMAT_VERSION } from '../../weights/model-folder.js';

const sizingSchema = z.object({
  /** A page is made as large as these two limits allow. */
  shortSide: upTo(4096),
  longSide: upTo(4096),
  /** One for each channel, on a scale where white is 1. */
  mean: z.array(z.number()).min(1).max(3),
  std: z.array(z.number().positive()).min(1).max(3),
  /** Whether a page is first made black and white, at its full size. */
  binarize: z.boolean(),
});

export const detectorConfigSchema = z
  .object({
    formatVersion: z.literal(FORMAT_VERSION),
    task: z.literal('detect'),
    architecture: detectorArchitectureSchema,
    labels: z.array(z.string()).min(1),
    preprocessing: sizingSchema,
    /** Without it, the plan is measured when the model is first used. */
    int8: int8PlanSchema.optional(),
  })
  .refine(
    ({ architecture, preprocessing: { mean, std } }) =>
      mean.length === pageChannels(architecture) && std.length === mean.length,
    'the pre-processing must give a mean and a deviation for each channel',
  );

export type DetectorConfig = z.infer<typeof detectorConfigSchema>;
export type Sizing = DetectorConfig['preprocessing'];

export const PAPER_SIZING: Sizing = {
  shortSide: 800,
  longSide: 1333,
  mean: [0.5, 0.5, 0.5],
  std: [0.5, 0.5, 0.5],
  binarize: false,
};
