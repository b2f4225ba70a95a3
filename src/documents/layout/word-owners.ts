import { BoxIndex } from '../../geometry/box-index.js';
import { areaOf, type Box, overlapOf } from '../../geometry/box.js';
import { clustersOf } from './clusters.js';
import {
  boundsOf,
  gapY,
  grow,
  heightOf,
  medianOf,
  type Placed,
  type PlacedWord,
  widthOf,
} from './measures.js';
import { areSideBySide, areStacked, scaleOf, type Spacing } from './spacing.js';

/** A region as it gathers its words. */
export interface Owner extends Placed {
  /** Running text, whose box may grow to take in a word that it just missed. */
  isProse: boolean;
  words: PlacedWord[];
  /** Those of `words` that lay outside its box. */
  adopted: PlacedWord[];
}

const LEAST_COVER = 0.45;

/** Gives each word to the region that covers it, and returns those that none covers. */
export function dealWords(words: readonly PlacedWord[], owners: readonly Owner[]): PlacedWord[] {
  const index = new BoxIndex(owners.map(({ box }) => box));
  const strays: PlacedWord[] = [];
  for (const word of words) {
    // A word without area is covered by what is around it.
    const box = areaOf(word.box) > 0 ? word.box : grow(word.box, 1e-3, 1e-3);
    const coverBy = (owner: Owner): number => overlapOf(box, owner.box) / areaOf(box);
    const candidates = index
      .touching(box)
      .map((at) => owners[at])
      .filter((owner) => coverBy(owner) >= LEAST_COVER)
      .sort((a, b) => areaOf(a.box) - areaOf(b.box));
    let best = candidates.at(0);
    for (const larger of candidates) {
      if (best && coverBy(larger) > coverBy(best) && !isNested(best.box, larger.box)) best = larger;
    }
    (best?.words ?? strays).push(word);
  }
  return strays;
}

/** Lets regions take the strays that carry on their lines or blocks, and returns the others. */
export function adoptStrays(
  strays: readonly PlacedWord[],
  owners: readonly Owner[],
  spacing: Spacing,
): PlacedWord[] {
  const index = new BoxIndex(owners.map(({ box }) => box));
  const reachOf = (box: Box): Box => {
    const scale = scaleOf(heightOf(box), spacing);
    return grow(box, scale * spacing.widestSpace, scale * spacing.pitch);
  };
  const areLinked = (a: Box, b: Box): boolean =>
    areSideBySide(a, b, spacing) || areStacked(a, b, spacing);
  const wouldCoverAnother = (owner: Owner, grown: Box): boolean =>
    index.touching(grown).some((at) => {
      const gained = overlapOf(grown, owners[at].box) - overlapOf(owner.box, owners[at].box);
      return (
        owners[at] !== owner &&
        !isNested(owner.box, owners[at].box) &&
        gained > 0.2 * areaOf(owners[at].box)
      );
    });

  // Strays that hang together stay together: a whole missed paragraph is a region of its own.
  return clustersOf(strays, strays, reachOf, areLinked).flatMap((cluster) => {
    const bounds = boundsOf(cluster);
    const near = index
      .touching(reachOf(bounds))
      .map((at) => owners[at])
      .filter((owner) => owner.isProse && fellJustShort(owner, cluster, spacing))
      .filter((owner) => !wouldCoverAnother(owner, boundsOf([owner, ...cluster])))
      .sort((a, b) => gapY(a.box, bounds) - gapY(b.box, bounds));
    const owner = near.find(({ words }) =>
      cluster.some((stray) => words.some(({ box }) => areLinked(box, stray.box))),
    );
    if (!owner) return cluster;
    owner.words.push(...cluster);
    owner.adopted.push(...cluster);
    owner.box = boundsOf([owner, ...cluster]);
    return [];
  });
}

function isNested(inner: Box, outer: Box): boolean {
  return overlapOf(inner, outer) >= 0.9 * areaOf(inner);
}

/** By no more than a long word or a quarter of its width, and two lines. */
function fellJustShort(
  { box, words }: Owner,
  cluster: readonly Placed[],
  spacing: Spacing,
): boolean {
  const scale = scaleOf(medianOf(words.map((word) => heightOf(word.box))), spacing);
  // A sliver, such as a stamp up the margin, has no lines to carry on.
  if (widthOf(box) < 2 * spacing.wordHeight) return false;
  const across = Math.max(7 * scale * spacing.wordHeight, widthOf(box) / 4);
  const [left, top, right, bottom] = grow(box, across, 2.4 * scale * spacing.pitch);
  const [x1, y1, x2, y2] = boundsOf(cluster);
  return x1 >= left && y1 >= top && x2 <= right && y2 <= bottom;
}
