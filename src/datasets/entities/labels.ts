// What every format of entity labels is read into.
import type { Word } from '../../documents/page.js';
import type { Box, Size } from '../../geometry/box.js';
import type { SplitName } from '../split.js';

export interface LabelledEntity {
  label: string;
  /** Indices into the page's words, in the order in which the entity is read. */
  words: number[];
}

/** A page's words and entities, in the frame and unit of the page as a viewer shows it. */
export interface EntityPage extends Size {
  /** From 1. */
  page: number;
  words: Word[];
  /** No word is in two. Words that are in none, such as FUNSD's `other`, have no label. */
  entities: LabelledEntity[];
  /** A question and its answer, as indices into `entities`. */
  links: [question: number, answer: number][];
}

/** A labelled place on a page whose words are not given. */
export interface LabelledArea {
  page: number;
  label: string;
  box: Box;
}

/** Each field's values. Most have one. */
export type FieldValues = Record<string, string[]>;

export interface EntityDocument {
  /** The image or PDF. */
  path: string;
  /** The file or folder, as the user named it, that this document came from. */
  set: string;
  split?: SplitName;
  /** Without them, the words are those of the text layer, or of OCR. */
  pages?: EntityPage[];
  /** With these, the entities are found by matching them to the words. */
  values?: FieldValues;
  /** With these, the entities are the words inside them. */
  areas?: LabelledArea[];
  /** Pairs of `areas`: a question and its answer. */
  areaLinks?: [question: number, answer: number][];
}

export interface EntityListing {
  documents: EntityDocument[];
  /** Entity labels and field names of all sets, each once, in the order in which they are first met. */
  labels: string[];
  /** One line for each bad sample, with its file and the cause. */
  problems: string[];
}
