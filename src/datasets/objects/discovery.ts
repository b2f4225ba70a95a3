// Finds the label files in what the user named, and the format of each.
import { closeSync, openSync, readSync } from 'node:fs';
import { stat } from 'node:fs/promises';
import { walkFolder } from '../../documents/walk.js';
import { causeOf, InputError } from '../../system/errors.js';
import { boxCsv } from './box-csv.js';
import { coco } from './coco.js';
import { ctdar } from './ctdar.js';
import { docbank } from './docbank.js';
import type { LabelFormat } from './format.js';
import { funsd } from './funsd.js';

/** In the order in which a folder's files are read. */
export const FORMATS = [docbank, coco, ctdar, boxCsv, funsd];
const LABEL_EXTENSION = /\.(json|xml|[ct]sv|txt)$/i;
const head = Buffer.alloc(32_768);

export interface LabelFile {
  path: string;
  format: LabelFormat;
}

export function formatOf(path: string): LabelFormat | undefined {
  const file = openSync(path, 'r');
  try {
    const text = new TextDecoder().decode(head.subarray(0, readSync(file, head)));
    return FORMATS.find((format) => format.matches(text));
  } finally {
    closeSync(file);
  }
}

export async function* labelFilesIn(entry: string): AsyncGenerator<LabelFile> {
  try {
    const isFolder = (await stat(entry)).isDirectory();
    for await (const { path } of isFolder
      ? walkFolder(entry, (path) => LABEL_EXTENSION.test(path))
      : [{ path: entry }]) {
      const format = formatOf(path);
      if (format) yield { path, format };
    }
  } catch (error) {
    throw new InputError(`${entry}: ${causeOf(error)}`);
  }
}

/** Whether a file or folder holds box labels, as opposed to documents with classes. */
export async function holdsObjectLabels(path: string): Promise<boolean> {
  for await (const file of labelFilesIn(path)) return Boolean(file);
  return false;
}
