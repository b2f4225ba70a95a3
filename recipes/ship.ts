import { builtInPath, locateModel } from '../src/weights/locate.js';
import { readWeights, writeModelFolder, type ModelConfig } from '../src/weights/model-folder.js';

/** Smaller tensors save too little room to be worth rounding. */
const LEAST_COMPACT = 20000;

/** Makes the model in `folder` the built-in `name`, with its large matrices in int8. */
export async function ship(folder: string, name: string, changes: object = {}): Promise<void> {
  const files = await locateModel(folder);
  const weights = await readWeights(files.weightsPath);
  const large = [...weights].filter(
    ([, { shape, data }]) => shape.length > 1 && shape[0] > 1 && data.length >= LEAST_COMPACT,
  );
  const config = { ...(files.config as ModelConfig), ...changes };
  await writeModelFolder(builtInPath(name), {
    config,
    weights,
    compact: new Set(large.map(([key]) => key)),
  });
}
