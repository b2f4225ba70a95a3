import { roundedLength } from '../../analysis/rounding.js';
import { clipBox, type Box, type Size } from '../../geometry/box.js';

/** The edges that a drag moves, by compass letters. All four move the box whole. */
export type Grip = 'n' | 's' | 'w' | 'e' | 'nw' | 'ne' | 'sw' | 'se' | 'nswe';

/** The shortest side of a box, as a share of the page's. */
const SHORTEST = 0.003;

const within = (value: number, low: number, high: number): number =>
  Math.min(Math.max(value, low), high);

/** The box after a drag, on the page and the right way round. */
export function dragged(box: Box, grip: Grip, [dx, dy]: [number, number], page: Size): Box {
  const [x1, y1, x2, y2] = box;
  if (grip === 'nswe') {
    dx = within(dx, -x1, page.width - x2);
    dy = within(dy, -y1, page.height - y2);
  }
  const by = (edge: string, distance: number): number => (grip.includes(edge) ? distance : 0);
  const xs = [x1 + by('w', dx), x2 + by('e', dx)];
  const ys = [y1 + by('n', dy), y2 + by('s', dy)];
  const moved: Box = [Math.min(...xs), Math.min(...ys), Math.max(...xs), Math.max(...ys)];
  return clipBox(moved, page).map(roundedLength) as Box;
}

/** Whether a box is more than a slip of the hand. */
export function hasRoom([x1, y1, x2, y2]: Box, { width, height }: Size): boolean {
  return x2 - x1 >= SHORTEST * width && y2 - y1 >= SHORTEST * height;
}
