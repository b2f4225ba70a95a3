import { z } from 'zod';
import { RVL_CDIP_LABELS } from '../../datasets/rvl-cdip.js';
import type { Raster } from '../../documents/page.js';
import { DIT_PRESETS, ditArchitectureSchema } from '../../models/dit/architecture.js';
import { DitClassifier } from '../../models/dit/classifier.js';
import { convertDit } from '../../models/dit/convert.js';
import { foreignPreprocessing, foreignSettings } from '../../models/dit/foreign-settings.js';
import { preprocessingSchema, wholePage, type Preprocessing } from '../../models/preprocessing.js';
import { choosePlan, measureDamage } from '../../nn/int8-planning.js';
import { int8PlanSchema, type Int8Plan } from '../../nn/int8.js';
import { InputError } from '../../system/errors.js';
import { parseWith } from '../../system/files.js';
import type { SessionOptions } from '../../tensor/session.js';
import { assignWeights, shareWeights } from '../../weights/assign.js';
import type { ModelFiles } from '../../weights/locate.js';
import { FORMAT_VERSION, readWeights } from '../../weights/model-folder.js';
import { pageFeeds, pixelsInput } from './inputs.js';

export const classifierConfigSchema = z
  .object({
    formatVersion: z.literal(FORMAT_VERSION),
    task: z.literal('classify'),
    architecture: ditArchitectureSchema,
    /** Empty for a backbone that has no head yet. */
    labels: z.array(z.string()),
    preprocessing: preprocessingSchema,
    /** Without it, the plan is measured when the model is first used. */
    int8: int8PlanSchema.optional(),
  })
  .refine(
    ({ architecture: { patchSize, channels }, preprocessing: { width, height, mean, std } }) =>
      width % patchSize === 0 &&
      height % patchSize === 0 &&
      mean.length === channels &&
      std.length === channels,
    'the pre-processing must give whole patches, and a mean and a deviation for each channel',
  );

export type ClassifierConfig = z.infer<typeof classifierConfigSchema>;

export interface Classifier {
  config: ClassifierConfig;
  network: DitClassifier;
  /** Whether it has never learnt from labels. Fine-tuning must then move all of it, and far. */
  isRaw?: boolean;
}

export function classifierOf(
  network: DitClassifier,
  labels: readonly string[],
  preprocessing: Preprocessing,
): Classifier {
  const { architecture } = network.backbone;
  const format = { formatVersion: FORMAT_VERSION, task: 'classify' } as const;
  return { network, config: { ...format, architecture, labels: [...labels], preprocessing } };
}

/** Random weights and no classes, if `name` is a preset's. */
export function presetClassifier(name: string, seed: number): Classifier | undefined {
  const architecture = DIT_PRESETS.get(name);
  if (!architecture) return undefined;
  const { grid, patchSize, channels } = architecture;
  const network = new DitClassifier(architecture, 0).initialize(seed);
  return { ...classifierOf(network, [], wholePage(grid * patchSize, channels)), isRaw: true };
}

async function loadForeign(files: ModelFiles): Promise<Classifier> {
  const settings = foreignSettings(files);
  const network = convertDit(await readWeights(files.weightsPath), settings, files.name);
  const [classes] = network.head.bias.dims;
  const isAuthors = !files.config && classes === RVL_CDIP_LABELS.length;
  const numbered = Array.from({ length: classes }, (_, index) => `LABEL_${index}`);
  const labels = classes === 0 ? [] : (settings.labels ?? (isAuthors ? RVL_CDIP_LABELS : numbered));
  if (labels.length !== classes) {
    throw new InputError(
      `${files.name}: it names ${labels.length} labels, and its head has ${classes}`,
    );
  }
  const preprocessing = foreignPreprocessing(files, network.backbone.architecture, classes > 0);
  const { config } = classifierOf(network, labels, preprocessing);
  return { network, config: parseWith(classifierConfigSchema, config, files.name) };
}

/** Its mask token, last norm and head served only its pre-training. */
async function loadPretrained(files: ModelFiles): Promise<Classifier> {
  const { config, network } = await (
    await import('../pretrain/masked-model.js')
  ).loadMaskedDit(files);
  const classifier = new DitClassifier(config.architecture, 0);
  shareWeights(classifier.backbone, network.backbone);
  return {
    ...classifierOf(classifier.initialize(0), [], config.preprocessing),
    isRaw: config.fromRandom,
  };
}

/** Loads a Pagewise classifier or pre-trained DiT, or converts another project's DiT or ViT. */
export async function loadClassifier(files: ModelFiles): Promise<Classifier> {
  if (files.task === undefined) return loadForeign(files);
  if (files.task === 'pretrain-dit') return loadPretrained(files);
  if (files.task !== 'classify') {
    throw new InputError(`${files.name}: it is a model for "${files.task}", not a classifier`);
  }
  const config = parseWith(classifierConfigSchema, files.config, `${files.name}: config.json`);
  const network = new DitClassifier(config.architecture, config.labels.length);
  assignWeights(network, await readWeights(files.weightsPath), files.weightsPath);
  return { config, network };
}

/** Compares int8 with fp32 on `pages`, layer by layer. */
export async function planInt8(
  { network, config: { preprocessing } }: Classifier,
  pages: readonly Raster[],
  options: SessionOptions,
): Promise<Int8Plan> {
  const features = network.features(pixelsInput(preprocessing));
  const samples = pages.map((page) => pageFeeds(page, preprocessing));
  return choosePlan(await measureDamage(network, features, samples, options));
}

/** The same backbone under a head for `labels`. The head is untrained. */
export function withLabels(
  { network, config }: Classifier,
  labels: readonly string[],
  seed: number,
): Classifier {
  const result = new DitClassifier(config.architecture, labels.length);
  shareWeights(result.backbone, network.backbone);
  shareWeights(result.norm, network.norm);
  return classifierOf(result.initialize(seed), labels, config.preprocessing);
}
