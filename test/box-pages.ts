import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import sharp from 'sharp';
import { Detector } from '../src/models/rcnn/detector.js';
import { SMALL_DETECTORS } from '../src/models/rcnn/presets.js';
import { configOf } from '../src/tasks/detect/model.js';
import { Random } from '../src/tensor/random.js';
import { weightsOf } from '../src/weights/assign.js';
import { writeModelFolder } from '../src/weights/model-folder.js';

const SIDE = 128;
const SHAPES = {
  block: ([x1, y1, x2, y2]) => [x1, y1, x2, y1, x2, y2, x1, y2],
  wedge: ([x1, y1, x2, y2]) => [x1, y1, x2, y2, x1, y2],
};

/** A page with a black block in one half and a grey wedge in the other. Every eighth is blank. */
export function shapesOn(seed) {
  const random = new Random('shapes', seed);
  if (seed % 8 === 7) return [];
  return random.shuffled(['block', 'wedge']).map((label, half) => {
    const [x, y] = [4 + random.integer(60), 64 * half + 4 + random.integer(12)];
    const box = [x, y, x + 32 + random.integer(24), y + 28 + random.integer(16)];
    return { label, box, outline: SHAPES[label](box) };
  });
}

export function drawShapes(shapes) {
  const parts = shapes.map(
    ({ label, outline }) =>
      `<polygon points="${outline}" fill="${label === 'block' ? '#000' : '#888'}"/>`,
  );
  return sharp(
    Buffer.from(`<svg width="${SIDE}" height="${SIDE}">${parts.join('')}</svg>`),
  ).flatten({ background: 'white' });
}

/** A COCO set of such pages, which labels only `labels`. */
export async function writeShapes(
  folder,
  seeds,
  { labels = ['block', 'wedge'], outlines = false } = {},
) {
  mkdirSync(folder, { recursive: true });
  for (const seed of seeds) await drawShapes(shapesOn(seed)).toFile(join(folder, `${seed}.png`));
  const annotations = seeds.flatMap((seed) =>
    shapesOn(seed)
      .filter(({ label }) => labels.includes(label))
      .map(({ label, box: [x1, y1, x2, y2], outline }) => ({
        image_id: seed,
        category_id: labels.indexOf(label),
        bbox: [x1, y1, x2 - x1, y2 - y1],
        segmentation: outlines ? [outline] : [],
      })),
  );
  const coco = {
    images: seeds.map((id) => ({ id, file_name: `${id}.png`, width: SIDE, height: SIDE })),
    categories: labels.map((name, id) => ({ id, name })),
    annotations: annotations.map((annotation, id) => ({ id, ...annotation })),
  };
  writeFileSync(join(folder, 'labels.json'), JSON.stringify(coco));
  return folder;
}

/** An untrained detector small enough to learn those shapes in seconds. */
export async function writeTinyDetector(folder) {
  const small = SMALL_DETECTORS.regions;
  const architecture = {
    ...small,
    backbone: {
      ...small.backbone,
      width: 16,
      channels: 16,
      depth: 1,
      heads: 1,
      headWidth: 16,
      mlpWidth: 16,
    },
    trunk: { kind: 'stem', stages: [8, 16, 16, 16].map((width) => ({ width, blocks: 0 })) },
    pyramidWidth: 16,
    anchors: [[[40, 36]]],
    boxHead: { ...small.boxHead, stages: 1, width: 32, bins: 5 },
  };
  const sizing = { shortSide: SIDE, longSide: SIDE, mean: [1], std: [0.5], binarize: false };
  const config = configOf(architecture, ['thing'], sizing, folder);
  await writeModelFolder(folder, {
    config,
    weights: weightsOf(new Detector(architecture, 1).initialize(0)),
  });
  return folder;
}
