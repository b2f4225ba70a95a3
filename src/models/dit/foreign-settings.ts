// What the JSON files of `transformers` and timm say about a model, beyond its tensors.
import { z } from 'zod';
import { InputError } from '../../system/errors.js';
import { parseWith } from '../../system/files.js';
import type { ModelFiles } from '../../weights/locate.js';
import { preprocessingSchema, wholePage, type Preprocessing } from '../preprocessing.js';
import type { DitArchitecture } from './architecture.js';

export interface ForeignSettings {
  heads?: number;
  depth?: number;
  layerNormEpsilon?: number;
  pooling?: DitArchitecture['pooling'];
  /** The side of the image, for a BEiT that has no position table to tell it by. */
  sideWithoutPositions?: number;
  /** Set if the file is declared to be a classifier. */
  classes?: number;
  labels?: string[];
}

const encoderSchema = z.object({
  num_attention_heads: z.number().optional(),
  num_hidden_layers: z.number().optional(),
  layer_norm_eps: z.number().optional(),
  hidden_act: z.string().default('gelu'),
});

const configSchema = encoderSchema.extend({
  architectures: z.array(z.string()).nullish(),
  vision_config: encoderSchema.optional(),
  use_mean_pooling: z.boolean().optional(),
  use_absolute_position_embeddings: z.boolean().optional(),
  image_size: z.union([z.number(), z.array(z.number())]).default(224),
  id2label: z.record(z.string(), z.string()).optional(),
  label_names: z.array(z.string()).optional(),
  pretrained_cfg: z
    .object({
      input_size: z.tuple([z.number(), z.number(), z.number()]),
      interpolation: z.string(),
      crop_pct: z.number(),
      mean: z.array(z.number()),
      std: z.array(z.number()),
    })
    .optional(),
});

const sizeSchema = z.union([
  z.number().transform((side) => ({ width: side, height: side })),
  z.object({ width: z.number(), height: z.number() }),
  z.object({ shortest_edge: z.number() }).transform((size) => ({ shortSide: size.shortest_edge })),
]);

const processorSchema = z.object({
  size: sizeSchema.optional(),
  do_center_crop: z.boolean().nullish(),
  crop_size: sizeSchema.nullish(),
  resample: z.literal([1, 2, 3]).default(2),
  do_resize: z.literal(true).optional(),
  do_rescale: z.boolean().default(true),
  rescale_factor: z.number().default(1 / 255),
  do_normalize: z.boolean().default(true),
  image_mean: z.array(z.number()).optional(),
  image_std: z.array(z.number()).optional(),
});

/** By Pillow's numbers. */
const FILTERS = { 1: 'lanczos', 2: 'bilinear', 3: 'bicubic' } as const;

export function foreignSettings({ name, config }: ModelFiles): ForeignSettings {
  const parsed = parseWith(configSchema, config ?? {}, `${name}: config.json`);
  const encoder = parsed.vision_config ?? parsed;
  const isClassifier = parsed.architectures?.some((kind) =>
    /^(Beit|ViT)ForImageClassification$/.test(kind),
  );
  if (isClassifier ? encoder.hidden_act !== 'gelu' : !encoder.hidden_act.startsWith('gelu')) {
    throw new InputError(`${name}: its activation is ${encoder.hidden_act}, and DiT's is gelu`);
  }
  // Keys that are whole numbers come in rising order.
  const labels = parsed.id2label ? Object.values(parsed.id2label) : parsed.label_names;
  const { use_mean_pooling: meanPooling } = parsed;
  return {
    heads: encoder.num_attention_heads,
    depth: encoder.num_hidden_layers,
    layerNormEpsilon: encoder.layer_norm_eps,
    pooling: meanPooling === undefined ? undefined : meanPooling ? 'mean' : 'class',
    sideWithoutPositions:
      parsed.use_absolute_position_embeddings === false ? [parsed.image_size].flat()[0] : undefined,
    classes: isClassifier ? (labels?.length ?? 2) : undefined,
    labels,
  };
}

function fromProcessor(processor: z.infer<typeof processorSchema>, plain: Preprocessing): unknown {
  const { size = { width: plain.width, height: plain.height }, crop_size: crop } = processor;
  const white = processor.do_rescale ? 255 * processor.rescale_factor : 255;
  const scaled = (given: number[], unnormalised: number): number[] =>
    given.map((value) => (processor.do_normalize ? value : unnormalised) / white);
  return {
    ...(processor.do_center_crop && crop ? { ...crop, beforeCrop: size } : size),
    filter: FILTERS[processor.resample],
    mean: scaled(processor.image_mean ?? plain.mean, 0),
    std: scaled(processor.image_std ?? plain.std, 1),
  };
}

/** How the model's makers prepared an image. A bare classifier file is taken to be the authors'. */
export function foreignPreprocessing(
  { name, config, preprocessor }: ModelFiles,
  { grid, patchSize, channels }: DitArchitecture,
  isClassifier: boolean,
): Preprocessing {
  const plain = wholePage(grid * patchSize, channels);
  if (preprocessor) {
    const source = `${name}: preprocessor_config.json`;
    const processor = parseWith(processorSchema, preprocessor, source);
    return parseWith(preprocessingSchema, fromProcessor(processor, plain), source);
  }
  const timm = parseWith(configSchema, config ?? {}, name).pretrained_cfg;
  if (timm) {
    const [, height, width] = timm.input_size;
    const beforeCrop = { shortSide: Math.floor(height / timm.crop_pct) };
    const settings = { ...timm, width, height, beforeCrop, filter: timm.interpolation };
    return parseWith(preprocessingSchema, settings, `${name}: config.json`);
  }
  if (config || !isClassifier) return plain;
  const shortSide = plain.width < 384 ? Math.trunc(plain.width / 0.875) : plain.width;
  return { ...plain, beforeCrop: { shortSide }, filter: 'bicubic' };
}
