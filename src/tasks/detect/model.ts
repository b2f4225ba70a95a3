import type { Raster } from '../../documents/page.js';
import { resample } from '../../documents/resample.js';
import { AdaptedDit } from '../../models/rcnn/adapters.js';
import { pageChannels, type DetectorArchitecture } from '../../models/rcnn/architecture.js';
import { Detector, type Features } from '../../models/rcnn/detector.js';
import { choosePlan, measureDamage } from '../../nn/int8-planning.js';
import type { Int8Plan } from '../../nn/int8.js';
import { parseWith } from '../../system/files.js';
import { concat } from '../../tensor/ops/layout.js';
import type { SessionOptions } from '../../tensor/session.js';
import { input } from '../../tensor/sources.js';
import { assignWeights } from '../../weights/assign.js';
import type { ModelFiles } from '../../weights/locate.js';
import { FORMAT_VERSION, readWeights } from '../../weights/model-folder.js';
import { detectorConfigSchema, type DetectorConfig, type Sizing } from './config.js';
import { loadAuthorsDetector } from './authors.js';
import { pageFeeds } from './inputs.js';

/** Small enough that a backward pass is quick, and large enough to show lines of text. */
const CALIBRATION_SIZE = { width: 256, height: 320 };

export interface DetectorModel {
  config: DetectorConfig;
  network: Detector;
}

export function configOf(
  architecture: DetectorArchitecture,
  labels: readonly string[],
  preprocessing: Sizing,
  source: string,
): DetectorConfig {
  const config = {
    formatVersion: FORMAT_VERSION,
    task: 'detect',
    architecture,
    labels,
    preprocessing,
  };
  return parseWith(detectorConfigSchema, config, source);
}

/** Loads a Pagewise detector, or converts one of the authors'. */
export async function loadDetector(files: ModelFiles): Promise<DetectorModel> {
  if (files.task === undefined) {
    const { network, labels, preprocessing } = await loadAuthorsDetector(files);
    return { network, config: configOf(network.architecture, labels, preprocessing, files.name) };
  }
  const config = parseWith(detectorConfigSchema, files.config, `${files.name}: config.json`);
  const network = new Detector(config.architecture, config.labels.length);
  assignWeights(network, await readWeights(files.weightsPath), files.weightsPath);
  return { config, network };
}

/** The network's first half, traced on the inputs `pixels` and `size`. */
export function traceFeatures(network: Detector): Features {
  const pixels = input('pixels', [1, pageChannels(network.architecture), 'height', 'width']);
  return network.features(pixels, input('size', [2]));
}

/** Compares int8 with fp32 on `pages`. Behind a stem, too little of the work is linear to gain by it. */
export async function planInt8(
  { network, config }: DetectorModel,
  pages: () => Promise<Raster[]>,
  options: SessionOptions,
): Promise<Int8Plan | undefined> {
  const { trunk } = network;
  if (!(trunk instanceof AdaptedDit)) return undefined;
  if (config.int8) return config.int8;
  const { width, height } = CALIBRATION_SIZE;
  const taps = trunk.tapped(input('pixels', [1, pageChannels(config.architecture), height, width]));
  const samples = (await pages()).map((page) =>
    pageFeeds(resample(page, CALIBRATION_SIZE, 'bilinear'), config.preprocessing),
  );
  return choosePlan(
    await measureDamage(network, concat(taps, 3).reshape([1, -1]), samples, options),
  );
}
