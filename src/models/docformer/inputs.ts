import type { Raster } from '../../documents/page.js';
import { resample } from '../../documents/resample.js';
import type { Box } from '../../geometry/box.js';
import { floats, integers, type FloatArray, type NdArray } from '../../tensor/array.js';
import type { Feeds } from '../../tensor/session.js';
import { input } from '../../tensor/sources.js';
import type { Tensor } from '../../tensor/tensor.js';
import { toPixels } from '../preprocessing.js';
import { MOST_TOKENS, type DocFormerArchitecture } from './architecture.js';
import { geometryCells } from './geometry-bias.js';
import { GRID } from './grid.js';
import { LOOK_UPS, spatialRows } from './spatial.js';
import type { WordPiece } from './wordpiece.js';

export { toGrid } from './grid.js';

const IMAGENET = { mean: [0.485, 0.456, 0.406], std: [0.229, 0.224, 0.225] };

/** Each is fed by the name of its field. The optional ones are there if the architecture reads them. */
export interface DocFormerInputs {
  /** Ids in the vocabulary: [tokens] */
  tokens: Tensor;
  /** [LOOK_UPS, tokens] */
  spatialRows: Tensor;
  /** [tokens, tokens] */
  geometryCells?: Tensor;
  /** [1, tokens, wordFeatures] */
  features?: Tensor;
  /** [1, 3, height, width] */
  pixels?: Tensor;
}

/** A run of a page's pieces, without special tokens. */
export interface Window {
  pieces: readonly number[];
  /** One for each piece, from `toGrid`. */
  boxes: readonly Box[];
  /** One for each piece. Without them, all are zero. */
  features?: readonly ArrayLike<number>[];
  /** From `visionPixels`. */
  pixels?: FloatArray;
}

export function docFormerInputs(architecture: DocFormerArchitecture): DocFormerInputs {
  const { geometryBias, wordFeatures, vision } = architecture;
  const inputs: DocFormerInputs = {
    tokens: input('tokens', ['tokens'], 'int64'),
    spatialRows: input('spatialRows', [LOOK_UPS, 'tokens'], 'int32'),
  };
  if (geometryBias) inputs.geometryCells = input('geometryCells', ['tokens', 'tokens'], 'int32');
  if (wordFeatures > 0) inputs.features = input('features', [1, 'tokens', wordFeatures]);
  if (vision) inputs.pixels = input('pixels', [1, 3, vision.height, vision.width]);
  return inputs;
}

export function roomForPieces({ profile }: DocFormerArchitecture): number {
  return MOST_TOKENS - (profile === 'warm' ? 2 : 1);
}

/** `[CLS]` is token 0, and so piece i is token i + 1. */
export function windowFeeds(
  window: Window,
  architecture: DocFormerArchitecture,
  { cls, sep }: WordPiece,
): Feeds {
  const { pieces, features, pixels } = window;
  const { profile, geometryBias, wordFeatures } = architecture;
  const room = roomForPieces(architecture);
  if (pieces.length > room || window.boxes.length !== pieces.length) {
    throw new RangeError(`A window holds up to ${room} pieces, and one box for each`);
  }
  const tokens = profile === 'warm' ? [cls, ...pieces, sep] : [cls, ...pieces];
  const boxes: Box[] =
    profile === 'warm'
      ? [[0, 0, 0, 0], ...window.boxes, [GRID, GRID, GRID, GRID]]
      : [[0, 0, GRID, GRID], ...window.boxes];
  // Special tokens and the last piece are followed by themselves, which makes their offsets zero.
  const next = boxes.map((box, i) => (i > 0 && i < pieces.length ? boxes[i + 1] : box));

  const feeds: Record<string, NdArray> = {
    tokens: integers([tokens.length], tokens),
    spatialRows: spatialRows(boxes, next, architecture),
  };
  if (geometryBias) feeds.geometryCells = geometryCells(boxes);
  if (wordFeatures > 0) {
    const all = floats([1, tokens.length, wordFeatures]);
    features?.forEach((values, piece) => all.data.set(values, (piece + 1) * wordFeatures));
    feeds.features = all;
  }
  if (pixels) feeds.pixels = pixels;
  return feeds;
}

/** The whole page, stretched to the size that the visual branch reads: [1, 3, height, width] */
export function visionPixels(raster: Raster, { vision }: DocFormerArchitecture): FloatArray {
  if (!vision) throw new TypeError('This architecture has no visual branch');
  return toPixels([resample(raster, vision, 'bilinear')], { ...vision, ...IMAGENET });
}
