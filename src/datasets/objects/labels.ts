// What every format of box labels is read into.
import type { Box } from '../../geometry/box.js';
import type { Polygon } from '../../geometry/polygon.js';
import type { SplitName } from '../split.js';

export interface LabelledObject {
  label: string;
  box: Box;
  /** Its outline, in one or more parts. Without it, the outline is the box. */
  polygons?: Polygon[];
  /** COCO's `iscrowd`, or a FUNSD word without text. It is scored by each metric's rule, and never taught. */
  isCrowd?: boolean;
}

/** One page's objects, in the frame and unit of the page as a viewer shows it. */
export interface ObjectPage {
  /** The image or PDF. */
  path: string;
  /** From 1. */
  page: number;
  width: number;
  height: number;
  objects: LabelledObject[];
  /** Every class that this page's set labels. Objects of other classes may be there, unlabelled. */
  known: readonly string[];
  /** The file or folder, as the user named it, that this page came from. */
  set: string;
  split?: SplitName;
}

export interface ObjectListing {
  pages: ObjectPage[];
  /** Of all sets, each once, in the order in which they are declared or first met. */
  labels: string[];
  /** One line for each bad sample, with its file and the cause. */
  problems: string[];
}
