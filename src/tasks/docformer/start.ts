// The DocFormer that a run begins with: a preset, a text encoder of another project, or one of ours.
import { DOCFORMER_PRESETS } from '../../models/docformer/architecture.js';
import { DocFormer } from '../../models/docformer/encoder.js';
import { isTextEncoder, warmStart } from '../../models/docformer/warm-start.js';
import { WORD_FEATURES } from '../../models/docformer/word-features.js';
import { InputError, UsageError } from '../../system/errors.js';
import { parseWith } from '../../system/files.js';
import type { ProgressListener } from '../../system/progress.js';
import { assignWeights } from '../../weights/assign.js';
import { builtInPath, locateModel, type ModelFiles } from '../../weights/locate.js';
import { FORMAT_VERSION, readWeights, type Weights } from '../../weights/model-folder.js';
import type { JobSettings } from '../job.js';
import { isDocFormer, textConfigSchema, type TextConfig } from './config.js';

const BASE_WIDTH = 768;
const RESNETS = { base: 'microsoft/resnet-50', small: 'timm/resnet18.a1_in1k' };

export interface TextStart {
  encoder: DocFormer;
  config: Omit<TextConfig, 'labels'>;
  /** What was trained before: nothing, an encoder without labels, or one with. */
  trained: 'nothing' | 'text' | 'docformer';
  /** A trained model's task and labels, and its head's weights by their names in our head. */
  source?: { task?: string; labels: string[]; head: Weights };
}

/** The weights whose names start with `prefix`, without it. */
function under(prefix: string, weights: Weights): Weights {
  return new Map(
    [...weights].flatMap(([name, tensor]) =>
      name.startsWith(prefix) ? [[name.slice(prefix.length), tensor]] : [],
    ),
  );
}

export function readsText(files: ModelFiles): boolean {
  return files.task === undefined ? isTextEncoder(files) : isDocFormer(files.config);
}

/** The encoder of one of our models. */
export async function loadEncoder(files: ModelFiles): Promise<TextStart> {
  const { labels = [], ...config } = parseWith(
    textConfigSchema.partial({ labels: true }),
    files.config,
    `${files.name}: config.json`,
  );
  const weights = await readWeights(files.weightsPath);
  const encoder = new DocFormer(config.architecture);
  assignWeights(encoder, under('encoder.', weights), files.weightsPath);
  return {
    encoder,
    config,
    trained: labels.length > 0 ? 'docformer' : 'text',
    source: { task: files.task, labels, head: under('head.', weights) },
  };
}

async function fromTextEncoder(
  files: ModelFiles,
  { vision, recipe, seed }: JobSettings,
  onProgress?: ProgressListener,
): Promise<TextStart> {
  const isBase = Number((files.config as { hidden_size?: unknown }).hidden_size) >= BASE_WIDTH;
  const resnet = vision ?? (isBase ? RESNETS.base : RESNETS.small);
  const { network, tokenizer, head } = await warmStart(files, {
    vision: resnet === 'none' ? undefined : await locateModel(resnet, onProgress),
    profile: recipe === 'paper' ? 'paper' : 'warm',
    seed,
    changes: isBase || recipe === 'paper' ? {} : { wordFeatures: WORD_FEATURES },
  });
  const { lowerCase, vocabulary } = tokenizer;
  const config = {
    formatVersion: FORMAT_VERSION,
    architecture: network.architecture,
    lowerCase,
    vocabulary: vocabulary.join(' '),
  } as const;
  return { encoder: network, config, trained: 'text', source: { labels: [], head } };
}

export async function startingEncoder(
  from: string,
  settings: JobSettings,
  onProgress?: ProgressListener,
): Promise<TextStart> {
  const preset = DOCFORMER_PRESETS.get(from);
  if (preset) {
    if (settings.vision && settings.vision !== 'none') {
      throw new UsageError(
        `--vision: ${from} has random weights: give a text encoder as --from, or --vision none`,
      );
    }
    const architecture = settings.vision ? { ...preset, vision: null } : preset;
    // The presets spell with BERT's uncased vocabulary, which the built-in model carries.
    const { lowerCase, vocabulary } = textConfigSchema.parse(
      (await locateModel(builtInPath('forms'))).config,
    );
    const config = { formatVersion: FORMAT_VERSION, architecture, lowerCase, vocabulary } as const;
    return {
      encoder: new DocFormer(architecture).initialize(settings.seed),
      config,
      trained: 'nothing',
    };
  }
  const files = await locateModel(from, onProgress);
  if (!readsText(files))
    throw new InputError(
      `${from}: it reads no words: give a DocFormer, or a BERT, MiniLM or LayoutLM`,
    );
  if (files.task === undefined) return fromTextEncoder(files, settings, onProgress);
  if (settings.vision)
    throw new UsageError(
      `--vision: the shape of ${from} is settled: give a text encoder as --from`,
    );
  return loadEncoder(files);
}
