import { BoxIndex } from '../../geometry/box-index.js';
import type { Box } from '../../geometry/box.js';
import type { Placed } from './measures.js';

/** Groups each seed with all that a chain of links leads to. Links are sought within `reachOf`. */
export function clustersOf<T extends Placed>(
  items: readonly T[],
  seeds: readonly T[],
  reachOf: (box: Box) => Box,
  areLinked: (a: Box, b: Box) => boolean,
): T[][] {
  const index = new BoxIndex(items.map(({ box }) => box));
  const seen = new Set<T>();
  const clusters: T[][] = [];
  for (const seed of seeds) {
    if (seen.has(seed)) continue;
    seen.add(seed);
    const cluster = [seed];
    for (const { box } of cluster) {
      for (const other of index.touching(reachOf(box)).map((at) => items[at])) {
        if (seen.has(other) || !areLinked(box, other.box)) continue;
        seen.add(other);
        cluster.push(other);
      }
    }
    clusters.push(cluster);
  }
  return clusters;
}
