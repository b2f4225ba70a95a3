import type { Box, Size, Turns } from '../geometry/box.js';

/** Opaque 8-bit pixels, row by row: grey, or interleaved RGB. */
export interface Raster extends Size {
  channels: 1 | 3;
  data: Uint8Array;
}

export interface Word {
  text: string;
  box: Box;
}

/** A page as a viewer shows it: after rotation, CropBox and EXIF. Boxes are in this frame. */
export interface PageFrame extends Size {
  /** From 1. */
  number: number;
  unit: 'pt' | 'px';
}

export interface RenderOptions {
  /** A PDF page is drawn with this many pixels on its longer side. A larger image is shrunk to it. */
  longSide: number;
  /** Gives an image's own pixels, whatever `longSide` says. */
  exact?: boolean;
  /** Turns the picture clockwise. */
  turns?: Turns;
}

/** One page of an open document. Nothing is decoded until it is asked for. */
export interface Page extends PageFrame {
  /** An image's pixels per inch, if its file states a figure that a scanner could have used. */
  dpi?: number;
  render(options: RenderOptions): Promise<Raster>;
  /** The words of the text layer, or `undefined` if the page has no usable one and needs OCR. */
  textLayer(): Promise<Word[] | undefined>;
  /** The turns that make a digital page's text upright, or `undefined` if only pixels can tell. */
  textTurns(): Promise<Turns | undefined>;
}

export interface OpenOptions {
  /** The user or owner password of a locked PDF. */
  password?: string;
  /** With two or more, two workers share the pages of a long PDF. Every core, by default. */
  threads?: number;
}

export interface Document {
  pageCount: number;
  /** `number` counts from 1. A page that fails leaves the others readable. */
  page(number: number): Promise<Page>;
  close(): Promise<void>;
}
