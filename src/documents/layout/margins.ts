import type { Size } from '../../geometry/box.js';
import { type Mass, splitAtGaps } from './columns.js';
import { boundsOf, gapY, heightOf, type Placed, widthOf } from './measures.js';
import type { Spacing } from './spacing.js';

/** The share of the page, at each edge, that running heads, footers and stamps keep to. */
const MARGIN = 0.1;
/** A masthead reaches further, and is told by its small parts and the wide gap below it. */
const MASTHEAD = 0.15;

/**
 * The running head, the body, the footer and whatever runs up the sides. A head in two parts has a
 * gap over the gutter, and would otherwise be read as the top of each column.
 */
export function splitMargins<T extends Mass & Placed>(
  pieces: readonly T[],
  page: Size,
  spacing: Spacing,
): T[][] {
  const isAtSide = ({ box }: T): boolean =>
    heightOf(box) > Math.max(3 * widthOf(box), 3 * spacing.wordHeight) &&
    (box[2] < MARGIN * page.width || box[0] > (1 - MARGIN) * page.width);
  const bands = splitAtGaps(
    pieces.filter((piece) => !isAtSide(piece)),
    'y',
  );
  const bounds = bands.map(boundsOf);
  const leastGap = Math.max(0.8 * spacing.wordHeight, 1.5 * (spacing.pitch - spacing.wordHeight));
  const widestGap = (isAllowed: (below: number) => boolean): number | undefined => {
    let best: { below?: number; gap: number } = { gap: leastGap };
    for (let below = 1; below < bands.length; below++) {
      const gap = gapY(bounds[below - 1], bounds[below]);
      if (gap > best.gap && isAllowed(below)) best = { below, gap };
    }
    return best.below;
  };
  const endsMasthead = (below: number): boolean =>
    bounds[below - 1][3] < MASTHEAD * page.height &&
    gapY(bounds[below - 1], bounds[below]) > 2 * leastGap &&
    bands
      .slice(0, below)
      .flat()
      .every(({ box }) => heightOf(box) < 0.03 * page.height);
  const endsHead = (below: number): boolean => bounds[below - 1][3] < MARGIN * page.height;
  const body = widestGap((below) => endsHead(below) || endsMasthead(below)) ?? 0;
  const foot = widestGap((below) => bounds[below][1] > (1 - MARGIN) * page.height) ?? bands.length;
  const parts = [bands.slice(0, body), bands.slice(body, foot), bands.slice(Math.max(body, foot))];
  return [...parts.map((part) => part.flat()), ...pieces.filter(isAtSide).map((piece) => [piece])];
}
