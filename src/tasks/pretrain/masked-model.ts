// A DiT in pre-training. Its folder holds its tokenizer too, so that it can be scored and trained on.
import { z } from 'zod';
import { ditArchitectureSchema } from '../../models/dit/architecture.js';
import { MaskedDit } from '../../models/dit/masked.js';
import { dvaeArchitectureSchema } from '../../models/dvae/architecture.js';
import { Dvae } from '../../models/dvae/dvae.js';
import { preprocessingSchema } from '../../models/preprocessing.js';
import { parseWith } from '../../system/files.js';
import { assignWeights } from '../../weights/assign.js';
import type { ModelFiles } from '../../weights/locate.js';
import { FORMAT_VERSION, readWeights } from '../../weights/model-folder.js';

const maskedConfigSchema = z.object({
  formatVersion: z.literal(FORMAT_VERSION),
  task: z.literal('pretrain-dit'),
  architecture: ditArchitectureSchema,
  preprocessing: preprocessingSchema,
  tokenizer: dvaeArchitectureSchema,
  /** Whether its pre-training began with random weights, so that it has never learnt from labels. */
  fromRandom: z.boolean(),
});

export interface MaskedModel {
  config: z.infer<typeof maskedConfigSchema>;
  network: MaskedDit;
}

export async function loadMaskedDit(files: ModelFiles): Promise<MaskedModel> {
  const config = parseWith(maskedConfigSchema, files.config, `${files.name}: config.json`);
  const network = new MaskedDit(config.architecture, new Dvae(config.tokenizer));
  assignWeights(network, await readWeights(files.weightsPath), files.weightsPath);
  return { config, network };
}
