// What the viewer is sent. It is type-checked with the browser's globals, so it must not import the routes.
import type { Size } from '../geometry/box.js';
import type { Lesson } from './corrections/labels.js';
import type { DocumentSummary } from './corrections/store.js';
import type { Tally } from './corrections/tally.js';
import type { RunStatus } from './runs/run.js';

export interface Overview {
  folder: string;
  maxMegabytes: number;
  documents: DocumentSummary[];
  tallies: Record<Lesson, Tally>;
  /** To choose from: those of the corrections, and of the models that runs start from. */
  labels: Record<Lesson, string[]>;
  runs: RunStatus[];
}

export interface DocumentHead {
  id: string;
  pageCount: number;
}

export interface PictureLine {
  number: number;
  /** `size` is the page's, in its own unit, and `jpeg` is in base 64. */
  picture?: { size: Size; jpeg: string };
  fault?: string;
}
