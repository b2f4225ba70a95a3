// What a page teaches a detector: the inputs of its losses, and the arrays that are fed to them.
import type { Box, Size } from '../../geometry/box.js';
import { cornersOf, type Polygon } from '../../geometry/polygon.js';
import { floats, type FloatArray } from '../../tensor/array.js';
import type { Random } from '../../tensor/random.js';
import type { Feeds } from '../../tensor/session.js';
import { input } from '../../tensor/sources.js';
import type { Tensor } from '../../tensor/tensor.js';
import { anchorTargets, type AnchorSampling } from './anchor-targets.js';
import type { DetectorArchitecture } from './architecture.js';

/** A page's objects, in the pixels that the network sees. */
export interface Lesson {
  objects: readonly { classIndex: number; box: Box; polygons?: Polygon[] }[];
  /** For each class, whether all its objects on this page are labelled. */
  known: readonly boolean[];
}

export interface Targets {
  /** [objects, 4] */
  boxes: Tensor;
  /** [objects] */
  classes: Tensor;
  /** Each outline's edges, from one corner to the next: [objects, edges, 4] */
  edges: Tensor;
  /** [classes] */
  known: Tensor;
  /** Each anchor's target and its weight in the loss, in the shape of the logits. */
  objectness: Tensor;
  objectnessWeights: Tensor;
  /** The anchors that are on objects: [positives]; those objects: [positives, 4]; [positives, 1] */
  positives: Tensor;
  positiveBoxes: Tensor;
  positiveWeights: Tensor;
}

export function targetInputs(
  { objectnessPerClass }: DetectorArchitecture,
  classes: number,
): Targets {
  const perAnchor = ['anchors', objectnessPerClass ? classes : 1];
  return {
    boxes: input('objectBoxes', ['objects', 4]),
    classes: input('objectClasses', ['objects']),
    edges: input('objectEdges', ['objects', 'edges', 4]),
    known: input('known', [classes]),
    objectness: input('objectness', perAnchor),
    objectnessWeights: input('objectnessWeights', perAnchor),
    positives: input('positives', ['positives'], 'int64'),
    positiveBoxes: input('positiveBoxes', ['positives', 4]),
    positiveWeights: input('positiveWeights', ['positives', 1]),
  };
}

/** An outline with fewer edges than the others ends in edges of no length. */
function edgesOf({ objects }: Lesson): FloatArray {
  const outlines = objects.map(({ box, polygons = [cornersOf(box)] }) =>
    polygons.flatMap((corners) =>
      corners.flatMap((corner, i) => [...corner, ...corners[(i + 1) % corners.length]]),
    ),
  );
  const room = outlines.reduce((most, { length }) => Math.max(most, length), 4);
  const edges = floats([objects.length, room / 4, 4]);
  outlines.forEach((outline, index) => edges.data.set(outline, index * room));
  return edges;
}

/** `padded` is the size of the pixels that are fed with it. */
export function targetFeeds(
  lesson: Lesson,
  padded: Size,
  architecture: DetectorArchitecture,
  sampling: AnchorSampling,
  random: Random,
): Feeds {
  const { objects, known } = lesson;
  return {
    objectBoxes: floats(
      [objects.length, 4],
      objects.flatMap(({ box }) => box),
    ),
    objectClasses: floats(
      [objects.length],
      objects.map(({ classIndex }) => classIndex),
    ),
    objectEdges: edgesOf(lesson),
    known: floats([known.length], known.map(Number)),
    ...anchorTargets(lesson, padded, architecture, sampling, random),
  };
}
