import { DIT_PRESETS, type DitArchitecture } from '../dit/architecture.js';
import type { DetectorArchitecture } from './architecture.js';

export const DETECTOR_KINDS = ['cascade', 'mask-rcnn'] as const;
export type DetectorKind = (typeof DETECTOR_KINDS)[number];

/** What a detector looks for: a few large objects, or very many small ones. */
export type Quarry = 'regions' | 'words';

/** Ratios are height over width. The authors' words are taller than wide, and their weights expect it. */
const PAPER_ANCHORS = {
  regions: { sizes: [32, 64, 128, 256, 512], ratios: [0.5, 1, 2] },
  words: { sizes: [4, 8, 16, 32, 64], ratios: [1.5, 3.5, 6.5] },
};

/** The paper's detector on `backbone`. Under a narrower one than DiT-B, its heads are narrower too. */
export function paperDetector(
  backbone: DitArchitecture,
  kind: DetectorKind,
  quarry: Quarry,
): DetectorArchitecture {
  const { sizes, ratios } = PAPER_ANCHORS[quarry];
  const { depth } = backbone;
  const width = Math.min(256, Math.ceil(backbone.width / 3));
  const taps = [1 / 3, 1 / 2, 2 / 3, 1].map((share) => Math.ceil(depth * share) - 1);
  const mostWords = depth > 12 ? 2000 : 1000;
  return {
    family: 'rcnn',
    backbone,
    trunk: { kind: 'adapters', taps },
    pyramidWidth: width,
    finestStride: 4,
    anchors: sizes.map((size) => ratios.map((r) => [size / Math.sqrt(r), size * Math.sqrt(r)])),
    objectnessPerClass: false,
    proposals: { count: 1000, floor: quarry === 'words' ? 0.9 : 1 },
    pooledLevels: 4,
    boxHead: {
      stages: kind === 'cascade' ? 3 : 1,
      width: 4 * width,
      bins: 7,
      margin: 0,
      boxesPerClass: kind !== 'cascade',
    },
    maskHead: { depth: 4 },
    detections: { count: quarry === 'words' ? mostWords : 100, floor: 0.5 },
    disjoint: false,
  };
}

/** A small DiT behind convolutions, which do the fine work that would take attention far longer. */
function stemmed(
  widths: number[],
  blocks: number[],
  depth: number,
): Pick<
  DetectorArchitecture,
  'family' | 'backbone' | 'trunk' | 'objectnessPerClass' | 'pooledLevels' | 'maskHead'
> {
  const width = widths[3];
  return {
    family: 'rcnn',
    backbone: {
      ...(DIT_PRESETS.get('dit-tiny') as DitArchitecture),
      width,
      depth,
      heads: width / 32,
      headWidth: 32,
      mlpWidth: 2 * width,
      patchSize: 1,
      channels: width,
      classToken: false,
      layerScale: null,
    },
    trunk: { kind: 'stem', stages: widths.map((width, i) => ({ width, blocks: blocks[i] })) },
    objectnessPerClass: true,
    pooledLevels: 1,
    maskHead: null,
  };
}

/** Detectors sized for a CPU. Their anchors have the shapes of lines, paragraphs and words. */
export const SMALL_DETECTORS: Readonly<Record<Quarry, DetectorArchitecture>> = {
  regions: {
    ...stemmed([32, 64, 128, 192], [0, 1, 1, 1], 2),
    pyramidWidth: 64,
    finestStride: 8,
    // prettier-ignore
    anchors: [
      [[20, 9], [60, 9], [160, 9], [40, 24]],
      [[400, 12], [220, 22], [200, 50], [70, 60]],
      [[440, 45], [220, 110], [440, 110], [130, 200]],
      [[440, 230], [220, 260], [220, 480], [440, 500]],
    ],
    proposals: { count: 48, floor: 0.3 },
    boxHead: { stages: 2, width: 192, bins: 8, margin: 1, boxesPerClass: false },
    detections: { count: 100, floor: 0.3 },
    disjoint: true,
  },
  words: {
    ...stemmed([48, 64, 96, 96], [1, 1, 1, 0], 1),
    pyramidWidth: 48,
    finestStride: 4,
    // prettier-ignore
    anchors: [
      [[8, 11], [18, 11], [34, 12], [62, 13]],
      [[24, 24], [56, 24], [110, 18], [14, 60]],
    ],
    proposals: { count: 48, floor: 0.2 },
    boxHead: { stages: 1, width: 192, bins: 6, margin: 1, boxesPerClass: false },
    detections: { count: 1000, floor: 0.3 },
    disjoint: false,
  },
};
