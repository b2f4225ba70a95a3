// The messages between the main thread and the one that runs PDFium.
import type { Size, Turns } from '../../geometry/box.js';
import type { Raster, Word } from '../page.js';

/** All that a fresh worker needs to open a document. */
export interface PdfOrigin {
  /** A file descriptor, or the file's bytes. */
  handle: number | Uint8Array;
  size: number;
  password?: string;
}

/** Empty if the page has no usable text layer. */
export interface TextLayer {
  words?: Word[];
  turns?: Turns;
}

/** Words cross threads several times faster as two flat lists than as objects. */
export interface PackedTextLayer {
  /** `boxes`: [words, 4] */
  words?: { texts: string[]; boxes: Float64Array };
  turns?: Turns;
}

export type Task =
  | { kind: 'count' }
  | { kind: 'size'; index: number }
  | { kind: 'render'; index: number; size: Size; turns: Turns }
  | { kind: 'text'; index: number }
  | { kind: 'close' };

export interface Results {
  count: number;
  size: Size;
  render: Raster;
  text: PackedTextLayer;
  close: undefined;
}

export interface Request {
  document: number;
  /** Sent with the first request that a worker gets for the document. */
  origin?: PdfOrigin;
  task: Task;
}

export interface Reply {
  result?: Results[keyof Results];
  error?: string;
  /** The worker's heap is swollen or no longer sound: it asks to be replaced. */
  isSpent: boolean;
}

export function pack({ words, turns }: TextLayer): PackedTextLayer {
  if (!words) return { turns };
  const boxes = new Float64Array(words.length * 4);
  words.forEach(({ box }, index) => boxes.set(box, index * 4));
  return { words: { texts: words.map(({ text }) => text), boxes }, turns };
}

export function unpackWords({ words }: PackedTextLayer): Word[] | undefined {
  if (!words) return undefined;
  const { texts, boxes } = words;
  return texts.map((text, index) => {
    const at = index * 4;
    return { text, box: [boxes[at], boxes[at + 1], boxes[at + 2], boxes[at + 3]] };
  });
}
