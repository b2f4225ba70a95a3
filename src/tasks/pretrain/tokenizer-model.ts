import { z } from 'zod';
import type { Raster } from '../../documents/page.js';
import { DVAE_PRESETS, dvaeArchitectureSchema } from '../../models/dvae/architecture.js';
import { Dvae } from '../../models/dvae/dvae.js';
import { toPixels, wholePage } from '../../models/preprocessing.js';
import { InputError } from '../../system/errors.js';
import { parseWith } from '../../system/files.js';
import type { FloatArray } from '../../tensor/array.js';
import { assignWeights } from '../../weights/assign.js';
import type { ModelFiles } from '../../weights/locate.js';
import { FORMAT_VERSION, readWeights } from '../../weights/model-folder.js';
import type { RecipeName } from '../job.js';

export const DEFAULT_TOKENIZERS: Record<RecipeName, string> = {
  cpu: 'dvae-small',
  paper: 'dvae-base',
};

export const tokenizerConfigSchema = z.object({
  formatVersion: z.literal(FORMAT_VERSION),
  task: z.literal('tokenizer'),
  architecture: dvaeArchitectureSchema,
});

/** Random weights, if `name` is a preset's. */
export function presetTokenizer(name: string, seed: number): Dvae | undefined {
  const architecture = DVAE_PRESETS.get(name);
  return architecture && new Dvae(architecture).initialize(seed);
}

export async function loadTokenizer(files: ModelFiles): Promise<Dvae> {
  if (files.task !== 'tokenizer')
    throw new InputError(`${files.name}: it is no tokenizer: give a run of "train tokenizer"`);
  const config = parseWith(tokenizerConfigSchema, files.config, `${files.name}: config.json`);
  const network = new Dvae(config.architecture);
  assignWeights(network, await readWeights(files.weightsPath), files.weightsPath);
  return network;
}

/** Rasters of one size, from -1 for black to 1 for white. */
export function tokenizerPixels(rasters: readonly Raster[], { architecture }: Dvae): FloatArray {
  const [{ width, height }] = rasters;
  return toPixels(rasters, { ...wholePage(width, architecture.channels), height });
}
