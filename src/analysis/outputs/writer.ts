import type { Box, Size, Turns } from '../../geometry/box.js';
import type { AnalyzedPage, StreamItem } from '../result.js';

/** It tells an earlier result, which may be replaced, from a file of the user's. */
export const MARK = 'Made by Pagewise';

/** A part of a page to cut out. */
export interface Crop {
  box: Box;
  /** The turns that make it upright. */
  turns: Turns;
  /** The box is the blank space around it, so its own edges are still to be found. */
  isLoose: boolean;
}

export type Subject =
  | ({ kind: 'figure' } & Crop)
  | { kind: 'page'; size: Size }
  | { kind: 'boxes'; result: AnalyzedPage };

/** A picture that an output would like. Only the document itself can give it. */
export interface Picture {
  source: string;
  page: number;
  subject: Subject;
  /** The output's text, given the picture's address, or without one if there is no picture. */
  textWith: (address?: string) => string;
}

export type Piece = string | Picture;

/** Turns a stream of pages into one output, and holds no more than a few of them. */
export interface Writer {
  start?: string;
  write(item: StreamItem): Piece[];
  end?(): string;
}

export interface WriterOptions {
  /** Several documents share the output, so each is given under its name. */
  namesDocuments?: boolean;
  /** The output is a file in this folder, and may have pictures beside it. */
  folder?: string;
  /** Where relative sources start, for an output that may be put anywhere. */
  cwd?: string;
}

/** What went wrong with an item, if anything did. */
export function failureOf({ source, page, error }: StreamItem): string | undefined {
  if (!page) return `${source || 'The document'} could not be read: ${error}`;
  if (page.error === undefined) return undefined;
  return `Page ${page.number}${source && ` of ${source}`} could not be read: ${page.error}`;
}
