// A DocFormer in pre-training, and the pages that it reads.
import { z } from 'zod';
import type { CorpusOptions } from '../../datasets/corpus/pages.js';
import { resample } from '../../documents/resample.js';
import { DocFormerPretrainer } from '../../models/docformer/pretrainer.js';
import type { TextConfig } from '../docformer/config.js';
import { checkSpelling } from '../docformer/spelling.js';
import type { TextStart } from '../docformer/start.js';
import { textPageOf, type TextPage } from '../docformer/text-page.js';
import { PageEncoder } from '../docformer/windows.js';
import { OBJECTIVES, type Objective } from '../job.js';
import type { WordCache } from '../word-cache.js';
import { CorpusReader } from './corpus-reader.js';

export const objectivesSchema = z.object({ objectives: z.array(z.enum(OBJECTIVES)) });

export interface TextModel {
  config: Omit<TextConfig, 'labels'> & {
    task: 'pretrain-docformer';
    objectives: readonly Objective[];
  };
  network: DocFormerPretrainer;
  encoder: PageEncoder;
}

/** The starting encoder under the three heads, which keep what an earlier pre-training gave them. */
export function textModelOn(
  start: TextStart,
  objectives: readonly Objective[],
  seed: number,
): TextModel {
  const network = new DocFormerPretrainer(start.encoder);
  for (const [name, parameter] of network.head.parameters()) {
    const old = start.source?.head.get(name);
    if (old?.shape.join() === parameter.dims.join()) parameter.assign(old.data);
  }
  const config = { ...start.config, task: 'pretrain-docformer', objectives } as const;
  return { config, network: network.initialize(seed), encoder: new PageEncoder(config) };
}

/** A page without words has nothing to teach. */
export function textReader(
  { config, encoder }: TextModel,
  cache: WordCache,
  options: CorpusOptions,
): CorpusReader<TextPage> {
  const { vision } = config.architecture;
  return new CorpusReader<TextPage>(async (upright, { path, bytes }) => {
    const found = await cache.wordsOf(upright, bytes ?? path);
    const { order, ...page } = textPageOf(found, upright.page, await upright.turns());
    checkSpelling(page.words, encoder.tokenizer);
    if (order.length === 0) return undefined;
    return vision
      ? { ...page, raster: resample(await upright.render(), vision, 'bilinear') }
      : page;
  }, options);
}
