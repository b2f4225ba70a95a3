// What a format's reader gives, before any document is opened.
import type { StatedPage } from '../objects/format.js';
import type { ImageFinder } from '../objects/images.js';
import type { LabelledObject } from '../objects/labels.js';
import type { EntityPage, FieldValues } from './labels.js';

/** What a label file says of one document, in the file's own coordinates. Boxes are on page 1. */
export interface StatedDocument extends Omit<StatedPage, 'objects' | 'page'> {
  content?: Pick<EntityPage, 'words' | 'entities' | 'links'>;
  values?: FieldValues;
  areas?: LabelledObject[];
  areaLinks?: EntityPage['links'];
}

export interface Statement {
  documents: StatedDocument[];
  /** Faults that belong to no document. */
  problems?: string[];
}

/** What lies around a label file. */
export interface Surroundings {
  images: ImageFinder;
  /** The set's files of text lines, as SROIE has them, by their stems. */
  lineFiles: ReadonlyMap<string, readonly string[]>;
}

export interface EntityFormat {
  name: string;
  /** A file for each document is named for it, and so says nothing of the split. */
  hasFilePerDocument: boolean;
  /** Tells from a file's first characters, and its place, whether it is in this format. */
  matches(head: string, file: string, images: ImageFinder): boolean;
  /** Whether a file that matches is meant for entities, and not for words, boxes or classes. */
  isForEntities?(head: string): boolean;
  read(file: string, surroundings: Surroundings): Promise<Statement>;
}
