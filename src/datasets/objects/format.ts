// What a format's reader gives, before any image is opened.
import type { Size } from '../../geometry/box.js';
import type { SplitName } from '../split.js';
import type { FoundImage, ImageFinder } from './images.js';
import type { LabelledObject } from './labels.js';

/** What a label file says of one page, in the file's own coordinates. */
export interface StatedPage {
  /** The label file. */
  file: string;
  image: FoundImage;
  /** From 1. */
  page?: number;
  /** The size of the picture that was labelled. */
  size?: Size;
  /** In a format of relative coordinates, the figure at which both sides of any page end. */
  fullScale?: number;
  objects: LabelledObject[];
  /** Why the page's labels cannot be trusted. */
  fault?: string;
  split?: SplitName;
}

/** What says where a page's coordinates lie on its image. */
export type StatedFrame = Pick<StatedPage, 'image' | 'page' | 'size' | 'fullScale'>;

export interface Statement {
  pages: StatedPage[];
  /** In a format that declares its classes. */
  classes?: readonly string[];
  /** Faults that belong to no page. */
  problems?: string[];
}

export interface LabelFormat {
  name: string;
  /** A file for each page is named for its image, and so says nothing of the split. */
  hasFilePerPage: boolean;
  /** Tells from a file's first characters whether it is in this format. */
  matches(head: string): boolean;
  read(file: string, images: ImageFinder): Promise<Statement>;
  /** The label files that a folder implies, given those that were recognised. They may not exist. */
  complete?(files: readonly string[], images: ImageFinder): Promise<string[]>;
}
