import type { PageFrame, Word } from '../documents/page.js';
import type { PageClass } from '../tasks/classify/predictor.js';
import type { Entity, Field } from './entities.js';
import type { Region } from './regions.js';

export type { Entity, Field, Region };

/** Each part is there if it was asked for. Boxes are in the page's frame and unit. */
export interface AnalyzedPage extends PageFrame {
  class?: PageClass;
  /** In reading order. */
  regions?: Region[];
  words?: Word[];
  entities?: Entity[];
  /** Each question with its answer, or each field of a field model with its best value. */
  fields?: Field[];
  /** Why a part that was not asked for by name is missing. */
  warning?: string;
  error?: undefined;
}

export interface FailedPage extends Partial<Omit<AnalyzedPage, 'error'>> {
  number: number;
  error: string;
}

export type PageResult = AnalyzedPage | FailedPage;

export interface FailedDocument {
  source: string;
  error: string;
  pages?: undefined;
  page?: undefined;
}

export type DocumentResult =
  { source: string; pages: PageResult[]; error?: undefined } | FailedDocument;

/** One page of a document. `index` counts from 0 through the `count` pages that were asked for. */
export interface StreamedPage {
  source: string;
  page: PageResult;
  index: number;
  count: number;
  error?: undefined;
}

export type StreamItem = StreamedPage | FailedDocument;
