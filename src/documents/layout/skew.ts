import { BoxIndex } from '../../geometry/box-index.js';
import type { Box } from '../../geometry/box.js';
import { gapY, grow, heightOf, medianOf, middleX, middleY, widthOf } from './measures.js';

/** Slopes, as drop over run, up to about 3.5 degrees. */
const MOST = 0.06;
const STEP = 0.002;
const FEWEST_WORDS = 12;

/** The slope of a page's lines: from its words, or from its regions if it has few. */
export function slopeOf(words: readonly Box[], regions: readonly Box[]): number {
  return words.length >= FEWEST_WORDS ? slopeOfLines(words) : slopeOfColumns(regions);
}

/** The box that, once tilted by `slope`, has this one around it. */
export function straighten(box: Box, slope: number): Box {
  const [x, y] = [middleX(box) + slope * middleY(box), middleY(box) - slope * middleX(box)];
  const untilted = (side: number, other: number): number =>
    Math.max(side / 2, side - Math.abs(slope) * other);
  const [width, height] = [widthOf(box), heightOf(box)];
  return grow([x, y, x, y], untilted(width, height) / 2, untilted(height, width) / 2);
}

/** Seen along the right slope, words fall into the fewest and fullest rows. */
function slopeOfLines(words: readonly Box[]): number {
  const rowHeight = medianOf(words.map(heightOf)) / 3;
  const sharpnessAt = (slope: number): number => {
    const rows = Float64Array.from(words, (box) => middleY(box) - slope * middleX(box)).sort();
    let [pairs, sum] = [0, 0];
    // Each pair of words counts by how nearly level it is; `sum` is over the rows in reach.
    for (let first = 0, last = 0; last < rows.length; sum += rows[last++]) {
      while (rows[last] - rows[first] > rowHeight) sum -= rows[first++];
      pairs += (last - first) * (rowHeight - rows[last]) + sum;
    }
    return pairs;
  };
  // A level page is the likeliest, so a slope must be clearly better.
  let best = { slope: 0, sharpness: 1.1 * sharpnessAt(0) };
  for (let slope = -MOST; slope <= MOST; slope += STEP) {
    const sharpness = sharpnessAt(slope);
    if (sharpness > best.sharpness) best = { slope, sharpness };
  }
  return best.slope;
}

/** Regions of one width that follow each other down a column drift sideways on a tilted page. */
function slopeOfColumns(regions: readonly Box[]): number {
  const index = new BoxIndex(regions);
  const slopes = regions.flatMap((upper) => {
    const width = widthOf(upper);
    const follows = (lower: Box): boolean =>
      lower[1] > middleY(upper) &&
      gapY(upper, lower) < width / 2 &&
      Math.abs(widthOf(lower) - width) < 0.05 * width;
    return index
      .touching([middleX(upper), upper[3], middleX(upper), upper[3] + width / 2])
      .map((at) => regions[at])
      .filter(follows)
      .map((lower) => (middleX(upper) - middleX(lower)) / (middleY(lower) - middleY(upper)));
  });
  const slope = slopes.length >= 3 ? medianOf(slopes) : 0;
  return Math.abs(slope) <= MOST ? slope : 0;
}
