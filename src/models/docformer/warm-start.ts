// A DocFormer from the weights of a text encoder and a ResNet.
import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { z } from 'zod';
import type { Parameter } from '../../nn/parameter.js';
import { InputError } from '../../system/errors.js';
import { parseWith, readJson } from '../../system/files.js';
import { countOf, type FloatArray } from '../../tensor/array.js';
import { requireTensor } from '../../weights/assign.js';
import type { ModelFiles } from '../../weights/locate.js';
import { readWeights, type Weights } from '../../weights/model-folder.js';
import {
  describesTextEncoder,
  textEncoderKindSchema,
  TOKENIZER_FILE,
} from '../../weights/text-encoder.js';
import { describeResNet, loadResNet } from '../resnet/convert.js';
import {
  docFormerArchitectureSchema,
  IMAGE_SIZE,
  type DocFormerArchitecture,
} from './architecture.js';
import { DocFormer } from './encoder.js';
import { sourceNames } from './naming.js';
import { readVocabulary, WordPiece } from './wordpiece.js';

export { isNewInWarmStart } from './naming.js';

const configSchema = textEncoderKindSchema.extend({
  hidden_size: z.number(),
  num_hidden_layers: z.number(),
  num_attention_heads: z.number(),
  intermediate_size: z.number(),
  vocab_size: z.number(),
  type_vocab_size: z.number().default(2),
  layer_norm_eps: z.number().default(1e-12),
  hidden_act: z.literal('gelu').optional(),
  position_embedding_type: z.literal('absolute').optional(),
});
type TextConfig = z.infer<typeof configSchema>;

const tokenizerSchema = z.object({ do_lower_case: z.boolean().default(true) });

export interface WarmStartOptions {
  /** A ResNet-18 or ResNet-50. Without one, the network has no visual branch. */
  vision?: ModelFiles;
  /** `paper` loads only the word table. With `warm`, the network computes what its source does. */
  profile: DocFormerArchitecture['profile'];
  seed: number;
  changes?: Partial<DocFormerArchitecture>;
}

export function isTextEncoder({ config }: ModelFiles): boolean {
  return describesTextEncoder(config);
}

async function readTokenizer({ name, weightsPath }: ModelFiles, rows: number): Promise<WordPiece> {
  const folder = dirname(weightsPath);
  const vocabulary = await readVocabulary(folder);
  if (vocabulary.length > rows) {
    throw new InputError(
      `${name}: its vocabulary has ${vocabulary.length} pieces, and its word table only ${rows}`,
    );
  }
  const path = join(folder, TOKENIZER_FILE);
  const settings = parseWith(tokenizerSchema, existsSync(path) ? await readJson(path) : {}, path);
  return new WordPiece(vocabulary, settings.do_lower_case);
}

/** Under the names of a bare, present-day encoder. */
async function readEncoder({ weightsPath }: ModelFiles): Promise<Weights> {
  const rename = (name: string): string =>
    name
      .replace(/^(bert|layoutlm)\./, '')
      .replace(/\.gamma$/, '.weight')
      .replace(/\.beta$/, '.bias');
  return new Map([...(await readWeights(weightsPath))].map(([name, x]) => [rename(name), x]));
}

/** Only LayoutLM has learnt fine tables. Others must learn layout from the user's few pages. */
function textArchitecture(config: TextConfig): Partial<DocFormerArchitecture> {
  const knowsLayout = config.model_type === 'layoutlm';
  return {
    family: 'docformer',
    width: config.hidden_size,
    depth: config.num_hidden_layers,
    heads: config.num_attention_heads,
    mlpWidth: config.intermediate_size,
    vocabulary: config.vocab_size,
    layerNormEpsilon: config.layer_norm_eps,
    spatialTables: knowsLayout ? 'fine' : 'coarse',
    spatialAttention: true,
    geometryBias: !knowsLayout,
    wordFeatures: 0,
  };
}

function loadText(network: DocFormer, weights: Weights, config: TextConfig, source: string): void {
  const { architecture } = network;
  for (const [ours, parameter] of network.parameters()) {
    const names = sourceNames(ours, architecture);
    if (names.length === 0) continue;
    const data = new Float32Array(countOf(parameter.dims));
    const isAbsent = config.model_type === 'bert' && /\.spatial\.[xywh]$/.test(ours);
    const shape = parameter.dims.with(0, parameter.dims[0] / names.length);
    for (const [i, name] of isAbsent ? [] : names.entries()) {
      data.set(requireTensor(weights, source, name, shape).data, i * countOf(shape));
    }
    // Every token is of the first type, whose embedding can thus join the positions'.
    if (ours.endsWith('.positions')) {
      const name = 'embeddings.token_type_embeddings.weight';
      const typesShape = [config.type_vocab_size, architecture.width];
      const types = requireTensor(weights, source, name, typesShape).data;
      for (let i = 0; i < data.length; i++) data[i] += types[i % architecture.width];
    }
    parameter.assign(data);
  }
}

/** The source's head for masked language modelling, if it has one, by the names of ours. */
function wordHeadOf(tensors: [string, FloatArray][]): Weights {
  return new Map(
    tensors.flatMap(([name, tensor]) => {
      const part = /^cls\.predictions\.(?:transform\.)?(.*)/.exec(name)?.[1];
      return part ? [[`words.${part.replace('LayerNorm', 'norm')}`, tensor]] : [];
    }),
  );
}

/** Zeroes one factor of each term that the source lacks. The other stays random, or neither learns. */
function silenceNewTerms({ architecture, embeddings, vision, layers }: DocFormer): void {
  const { width, spatialTables } = architecture;
  const zero = (parameter?: Parameter, start?: number, end?: number): void =>
    void parameter?.value.data.fill(0, start, end);
  for (const tables of [embeddings.spatial, vision?.spatial]) {
    if (!tables) continue;
    const { x, y, w, h, dx, dy } = tables;
    for (const table of spatialTables === 'fine' ? [dx, dy] : [x, y, w, h, dx, dy]) zero(table);
  }
  for (const { text, visual, spatialQk } of layers) {
    zero(text.relative);
    zero(visual?.relative);
    zero(spatialQk?.weight, 0, width * width); // the queries
    zero(visual?.qkv.weight, 2 * width * width); // the values
  }
}

export async function warmStart(
  text: ModelFiles,
  { vision, profile, seed, changes }: WarmStartOptions,
): Promise<{ network: DocFormer; tokenizer: WordPiece; head: Weights }> {
  if (!isTextEncoder(text)) {
    throw new InputError(
      `${text.name}: not a BERT or a LayoutLM, by the model_type in config.json`,
    );
  }
  const config = parseWith(configSchema, text.config, `${text.name}: config.json`);
  const tokenizer = await readTokenizer(text, config.vocab_size);
  const resnet = vision && { name: vision.name, weights: await readWeights(vision.weightsPath) };
  const wanted = {
    ...textArchitecture(config),
    profile,
    vision: resnet ? { ...describeResNet(resnet.weights, resnet.name), ...IMAGE_SIZE } : null,
    ...changes,
  };
  const network = new DocFormer(parseWith(docFormerArchitectureSchema, wanted, text.name));
  const isWarm = network.architecture.profile === 'warm';
  const weights = await readEncoder(text);
  loadText(network, weights, config, text.name);
  if (isWarm && resnet && network.vision) {
    loadResNet(network.vision.resnet, resnet.weights, resnet.name);
  }
  network.initialize(seed);
  if (isWarm) silenceNewTerms(network);
  return { network, tokenizer, head: wordHeadOf(isWarm ? [...weights] : []) };
}
