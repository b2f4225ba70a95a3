// Which anchors are taught as objects and which as background, and how much each counts.
import type { Size } from '../../geometry/box.js';
import { floats, integers } from '../../tensor/array.js';
import type { Random } from '../../tensor/random.js';
import type { Feeds } from '../../tensor/session.js';
import { matchAnchors } from './anchor-matching.js';
import type { DetectorArchitecture } from './architecture.js';
import type { Lesson } from './targets.js';

export interface AnchorSampling {
  /** An anchor is on an object from this overlap up, and background below the next. */
  positive: number;
  negative: number;
  /** It is on an object too if it comes this near to that object's best overlap. */
  slack: number;
  /**
   * So many `anchors` are drawn, at most half of them on objects. Or all are taught, and the loss is
   * a mean over the page's objects, taken to be at least `objects` lest a blank page outweigh others.
   */
  taught: { anchors: number } | { objects: number };
}

/** When all anchors are taught, this many of the background count as much as one object. */
const BACKGROUND_PER_OBJECT = 8;
/** Where other classes go unlabelled, an anchor is known not to be one only beside a labelled object. */
const BESIDE = 0.1;

interface Weighing {
  positives: number[];
  negatives: number[];
  positiveWeights: number[];
  negativeWeight: number;
}

function drawn(positives: number[], negatives: number[], count: number, random: Random): Weighing {
  const chosen = random.sample(positives, Math.floor(count / 2));
  return {
    positives: chosen,
    negatives: random.sample(negatives, count - chosen.length),
    positiveWeights: chosen.map(() => 1 / count),
    negativeWeight: 1 / count,
  };
}

/** Each object counts the same, however many anchors it has. */
function balanced(
  positives: number[],
  negatives: number[],
  owners: Int32Array,
  objects: number,
): Weighing {
  const counts = new Int32Array(objects);
  for (const anchor of positives) counts[owners[anchor]]++;
  const share = 1 / objects;
  const positiveWeights = positives.map((anchor) => share / counts[owners[anchor]]);
  return { positives, negatives, positiveWeights, negativeWeight: share / BACKGROUND_PER_OBJECT };
}

export function anchorTargets(
  { objects, known }: Lesson,
  padded: Size,
  architecture: DetectorArchitecture,
  sampling: AnchorSampling,
  random: Random,
): Feeds {
  const { objectnessPerClass } = architecture;
  const boxes = objects.map(({ box }) => box);
  const {
    overlaps,
    objects: owners,
    isAmongBest,
  } = matchAnchors(boxes, padded, architecture, sampling.slack);
  const least = objectnessPerClass || known.every(Boolean) ? 0 : BESIDE;
  const [on, off]: number[][] = [[], []];
  overlaps.forEach((overlap, anchor) => {
    if (isAmongBest[anchor] || overlap >= sampling.positive) on.push(anchor);
    else if (overlap < sampling.negative && overlap >= least) off.push(anchor);
  });
  const { positives, negatives, positiveWeights, negativeWeight } =
    'anchors' in sampling.taught
      ? drawn(on, off, sampling.taught.anchors, random)
      : balanced(on, off, owners, Math.max(objects.length, sampling.taught.objects));

  const columns = objectnessPerClass ? known.map(Number) : [1];
  const shape = [overlaps.length, columns.length];
  const [objectness, weights] = [floats(shape), floats(shape)];
  const weigh = (anchor: number, weight: number): void => {
    for (let i = 0; i < columns.length; i++)
      weights.data[anchor * columns.length + i] = weight * columns[i];
  };
  for (const anchor of negatives) weigh(anchor, negativeWeight);
  positives.forEach((anchor, index) => {
    const column = objectnessPerClass ? objects[owners[anchor]].classIndex : 0;
    weigh(anchor, positiveWeights[index]);
    objectness.data[anchor * columns.length + column] = 1;
  });
  return {
    objectness,
    objectnessWeights: weights,
    positives: integers([positives.length], positives),
    positiveBoxes: floats(
      [positives.length, 4],
      positives.flatMap((anchor) => boxes[owners[anchor]]),
    ),
    positiveWeights: floats([positives.length, 1], positiveWeights),
  };
}
