// A detector from the tensors of a detectron2 file, as the DiT authors' code writes them.
import { InputError } from '../../system/errors.js';
import { parseWith } from '../../system/files.js';
import { requireTensor, shareWeights } from '../../weights/assign.js';
import type { Weights } from '../../weights/model-folder.js';
import { convertDit } from '../dit/convert.js';
import { detectorArchitectureSchema } from './architecture.js';
import { Detector } from './detector.js';
import { paperDetector, type Quarry } from './presets.js';

const TRUNK = 'backbone.bottom_up.backbone';
const HEAD_WIDTH = 64;

type Rename = [ours: RegExp, theirs: string | ((match: string, index: string) => string)];

const RENAMES: Rename[] = [
  [/^trunk\.halfway/, `${TRUNK}.fpn1.0`],
  [/^trunk\.norm\.runningMean/, `${TRUNK}.fpn1.1.running_mean`],
  [/^trunk\.norm\.runningVariance/, `${TRUNK}.fpn1.1.running_var`],
  [/^trunk\.norm/, `${TRUNK}.fpn1.1`],
  [/^trunk\.toStride4/, `${TRUNK}.fpn1.3`],
  [/^trunk\.toStride8/, `${TRUNK}.fpn2.0`],
  [/^trunk\.laterals\.(\d)/, (_, level) => `backbone.fpn_lateral${Number(level) + 2}`],
  [/^pyramid\.outputs\.(\d)/, (_, level) => `backbone.fpn_output${Number(level) + 2}`],
  [/^proposer\.conv/, 'proposal_generator.rpn_head.conv'],
  [/^proposer\.objectness/, 'proposal_generator.rpn_head.objectness_logits'],
  [/^proposer\.deltas/, 'proposal_generator.rpn_head.anchor_deltas'],
  [/^stages\.(\d)\.fc/, 'roi_heads.box_head.$1.fc'],
  [/^stages\.(\d)\.scores/, 'roi_heads.box_predictor.$1.cls_score'],
  [/^stages\.(\d)\.deltas/, 'roi_heads.box_predictor.$1.bbox_pred'],
  [/^maskHead\.convs\.(\d+)/, (_, index) => `roi_heads.mask_head.mask_fcn${Number(index) + 1}`],
  [/^maskHead\.upsampling/, 'roi_heads.mask_head.deconv'],
  [/^maskHead\.predictor/, 'roi_heads.mask_head.predictor'],
];

/** What the authors call one of our parameters outside the backbone. Only a cascade numbers its stages. */
export function authorsName(ours: string, isCascade: boolean): string {
  const name = RENAMES.reduce(
    (text, [pattern, theirs]) => text.replace(pattern, theirs as string),
    ours,
  );
  return isCascade ? name : name.replace(/^(roi_heads\.box_\w+)\.0/, '$1');
}

/** The file does not hold the anchors, so `quarryOf` says which suit its number of classes. */
export function convertDetector(
  weights: Weights,
  quarryOf: (classes: number) => Quarry,
  source: string,
): Detector {
  const isCascade = weights.has(authorsName('stages.1.fc1.weight', true));
  const rowsOf = (ours: string): number =>
    requireTensor(weights, source, authorsName(ours, isCascade)).shape[0];
  const heads = Math.ceil(rowsOf('trunk.halfway.weight') / HEAD_WIDTH);
  const { backbone } = convertDit(weights, { heads }, source);
  const classes = rowsOf('stages.0.scores.weight') - 1;
  const paper = paperDetector(
    backbone.architecture,
    isCascade ? 'cascade' : 'mask-rcnn',
    quarryOf(classes),
  );
  const maskConvs = [...weights.keys()].filter((name) =>
    /\.mask_fcn\d+\.weight$/.test(name),
  ).length;
  const architecture = {
    ...paper,
    pyramidWidth: rowsOf('proposer.conv.weight'),
    boxHead: { ...paper.boxHead, width: rowsOf('stages.0.fc1.weight') },
    maskHead: maskConvs > 0 ? { depth: maskConvs } : null,
  };
  const network = new Detector(
    parseWith(detectorArchitectureSchema, architecture, source),
    classes,
  );
  shareWeights(network.trunk.backbone, backbone);

  const unread = new Set([...weights.keys()].filter((name) => !name.startsWith(TRUNK)));
  for (const [ours, parameter] of network.parameters()) {
    if (ours.startsWith('trunk.backbone.')) continue;
    const name = authorsName(ours, isCascade);
    parameter.assign(requireTensor(weights, source, name, parameter.dims).data);
    unread.delete(name);
  }
  // Old releases of detectron2 stored these two, which are settings and not weights.
  const stranger = [...unread].find((name) => !/cell_anchors|^pixel_(mean|std)$/.test(name));
  if (stranger)
    throw new InputError(`${source}: the tensor ${stranger} has no place in DiT's detector`);
  return network;
}
