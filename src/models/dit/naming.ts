import type { DitArchitecture } from './architecture.js';

/** Where another project's files keep each of our tensors. `*` stands for `weight` and `bias`. */
export interface Naming {
  /** The name of the patch embedding's weight, by which a file is known, less its prefix. */
  marker: string;
  classToken: string;
  positions: string;
  /** The start of a block's names, before its number. */
  blocks: string;
  /** By our name within a block. Several names are stacked, as q, k and v are. */
  block: Readonly<Record<string, string | readonly string[]>>;
  /** Absent where the file's own classifier is not DiT's, so that only its backbone is of use. */
  classifier?: {
    /** The norm before the head, for each kind of pooling. */
    norm: Readonly<Record<DitArchitecture['pooling'], string>>;
    /** It has no prefix in Hugging Face's files. */
    head: string;
  };
}

/** The authors' files, and timm's. */
const ORIGINAL: Naming = {
  marker: 'patch_embed.proj.weight',
  classToken: 'cls_token',
  positions: 'pos_embed',
  blocks: 'blocks.',
  block: {
    'norm1.*': 'norm1.*',
    'attention.qkvWeight': 'attn.qkv.weight',
    'attention.queryBias': 'attn.q_bias',
    'attention.valueBias': 'attn.v_bias',
    'attention.projection.*': 'attn.proj.*',
    gamma1: 'gamma_1',
    'norm2.*': 'norm2.*',
    'mlp.fc1.*': 'mlp.fc1.*',
    'mlp.fc2.*': 'mlp.fc2.*',
    gamma2: 'gamma_2',
  },
  classifier: { norm: { mean: 'fc_norm.*', class: 'norm.*' }, head: 'head.*' },
};

/** BEiT, which DiT is there, and ViT in `transformers`. */
const HUGGING_FACE: Naming = {
  marker: 'embeddings.patch_embeddings.projection.weight',
  classToken: 'embeddings.cls_token',
  positions: 'embeddings.position_embeddings',
  blocks: 'encoder.layer.',
  block: {
    'norm1.*': 'layernorm_before.*',
    'attention.qkvWeight': ['query', 'key', 'value'].map((x) => `attention.attention.${x}.weight`),
    'attention.queryBias': 'attention.attention.query.bias',
    'attention.valueBias': 'attention.attention.value.bias',
    'attention.projection.*': 'attention.output.dense.*',
    gamma1: 'lambda_1',
    'norm2.*': 'layernorm_after.*',
    'mlp.fc1.*': 'intermediate.dense.*',
    'mlp.fc2.*': 'output.dense.*',
    gamma2: 'lambda_2',
  },
  classifier: { norm: { mean: 'pooler.layernorm.*', class: 'layernorm.*' }, head: 'classifier.*' },
};

const DINOV2: Naming = {
  ...HUGGING_FACE,
  block: {
    ...HUGGING_FACE.block,
    'norm1.*': 'norm1.*',
    gamma1: 'layer_scale1.lambda1',
    'norm2.*': 'norm2.*',
    'mlp.fc1.*': 'mlp.fc1.*',
    'mlp.fc2.*': 'mlp.fc2.*',
    gamma2: 'layer_scale2.lambda1',
  },
  classifier: undefined,
};

/** SigLIP's image encoder: a ViT that has learnt to read a little, which suits pages. */
const SIGLIP: Naming = {
  marker: 'embeddings.patch_embedding.weight',
  classToken: 'embeddings.cls_token',
  positions: 'embeddings.position_embedding.weight',
  blocks: 'encoder.layers.',
  block: {
    'norm1.*': 'layer_norm1.*',
    'attention.qkvWeight': ['q', 'k', 'v'].map((x) => `self_attn.${x}_proj.weight`),
    'attention.queryBias': 'self_attn.q_proj.bias',
    'attention.valueBias': 'self_attn.v_proj.bias',
    'attention.projection.*': 'self_attn.out_proj.*',
    'norm2.*': 'layer_norm2.*',
    'mlp.fc1.*': 'mlp.fc1.*',
    'mlp.fc2.*': 'mlp.fc2.*',
  },
};

export const NAMINGS = [ORIGINAL, HUGGING_FACE, DINOV2, SIGLIP];

/** Tensors beside a backbone that do not change what it computes. */
export const SPARE_TENSOR =
  /(^|\.)(mask_token|(key|k_proj)\.bias)$|^(lm_head|head|classifier|pooler|fpn\d|(fc_|layer|post_layer)?norm)\./;
