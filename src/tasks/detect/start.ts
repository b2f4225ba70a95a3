// The detector that a run begins with: from a preset, a backbone or another detector.
import { labelFinder } from '../../datasets/classes/labels.js';
import type { ObjectPage } from '../../datasets/objects/labels.js';
import { paperDetector, SMALL_DETECTORS, type Quarry } from '../../models/rcnn/presets.js';
import { Detector } from '../../models/rcnn/detector.js';
import { inherit } from '../../models/rcnn/inheritance.js';
import { InputError, UsageError } from '../../system/errors.js';
import type { ProgressListener } from '../../system/progress.js';
import { shareWeights } from '../../weights/assign.js';
import { builtInPath, locateModel } from '../../weights/locate.js';
import { loadClassifier, presetClassifier, type Classifier } from '../classify/model.js';
import { readsText } from '../docformer/start.js';
import type { JobSettings } from '../job.js';
import { isPretrained, taskOf } from '../model-task.js';
import { PAPER_SIZING, type Sizing } from './config.js';
import { configOf, loadDetector, type DetectorModel } from './model.js';
import { hasNesting, hasShapes, quarryOf } from './traits.js';

const SMALL_PRESETS = new Map<string, Quarry>([
  ['dit-layout', 'regions'],
  ['dit-words', 'words'],
]);
const BUILT_INS = { regions: 'layout', words: 'words' };
/** White is 0, so padding is more paper. */
const INK = { mean: [1], std: [0.5], binarize: false };
const SMALL_SIZINGS: Record<Quarry, Sizing> = {
  regions: { shortSide: 576, longSide: 640, ...INK },
  words: { shortSide: 800, longSide: 2000, ...INK },
};

/** A backbone this narrow is chosen for speed, which attention over the paper's 3,250 patches would undo. */
const MICRO_WIDTH = 128;
const MICRO_SIDES = { shortSide: 320, longSide: 448 };

export interface Start extends DetectorModel {
  /** As the user would name it. */
  from: string;
  /** What has learnt from labels before. */
  trained: 'nothing' | 'backbone' | 'detector';
}

export async function startingDetector(
  settings: JobSettings,
  labels: readonly string[],
  pages: readonly ObjectPage[],
  onProgress?: ProgressListener,
): Promise<Start> {
  const quarry = quarryOf(pages);
  const { from = BUILT_INS[quarry], detector: kind, seed } = settings;
  const build = ({
    architecture,
    preprocessing,
  }: Pick<DetectorModel['config'], 'architecture' | 'preprocessing'>): DetectorModel => {
    const maskHead = architecture.maskHead ?? (hasShapes(pages) ? { depth: 2 } : null);
    const binarize = settings.binarize ?? preprocessing.binarize;
    const config = configOf(
      { ...architecture, maskHead, disjoint: architecture.disjoint && !hasNesting(pages) },
      labels,
      { ...preprocessing, binarize },
      from,
    );
    return { config, network: new Detector(config.architecture, labels.length) };
  };
  const finish = (model: DetectorModel, trained: Start['trained']): Start => {
    model.network.initialize(seed);
    return { ...model, from, trained };
  };
  const refuseKind = (): void => {
    if (kind)
      throw new UsageError(
        `--detector: ${from} has its heads already: give a backbone as --from, such as dit-base`,
      );
  };

  const small = SMALL_PRESETS.get(from);
  if (small) {
    refuseKind();
    return finish(
      build({ architecture: SMALL_DETECTORS[small], preprocessing: SMALL_SIZINGS[small] }),
      'nothing',
    );
  }
  const onBackbone = ({ network, config, isRaw }: Classifier): Start => {
    const { architecture } = config;
    const { mean, std } = config.preprocessing;
    const isMicro = architecture.width <= MICRO_WIDTH && quarry === 'regions';
    const model = build({
      architecture: paperDetector(architecture, kind ?? 'cascade', quarry),
      preprocessing: { ...PAPER_SIZING, ...(isMicro && MICRO_SIDES), mean, std },
    });
    shareWeights(model.network.trunk.backbone, network.backbone);
    return finish(model, isRaw ? 'nothing' : 'backbone');
  };
  const preset = presetClassifier(from, seed);
  if (preset) return onBackbone(preset);
  const files = await locateModel(settings.from ?? builtInPath(from), onProgress);
  if (readsText(files))
    throw new InputError(`${from}: it reads words, and a detector needs a DiT or a ViT`);
  if (!isPretrained(files) && (await taskOf(files)) === 'detect') {
    refuseKind();
    const source = await loadDetector(files);
    const model = build(source.config);
    inherit(model.network, source.network, labels.map(labelFinder(source.config.labels)));
    return finish(model, 'detector');
  }
  return onBackbone(await loadClassifier(files));
}
