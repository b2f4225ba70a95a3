// Finds the label files in what the user named, and the format of each.
import { closeSync, openSync, readSync } from 'node:fs';
import { stat } from 'node:fs/promises';
import { dirname, extname, join } from 'node:path';
import { walkFolder } from '../../documents/walk.js';
import { causeOf, InputError } from '../../system/errors.js';
import { readJson, readText } from '../../system/files.js';
import { listClasses } from '../classes/listing.js';
import { boxCsv } from './box-csv.js';
import { coco } from './coco.js';
import { ctdar } from './ctdar.js';
import { docbank } from './docbank.js';
import type { LabelFormat } from './format.js';
import { funsd } from './funsd.js';
import { IMAGE_FOLDER } from './images.js';
import { labelStudio } from './label-studio.js';
import { splitOfFolder } from './splits.js';
import { voc } from './voc.js';
import { yolo } from './yolo.js';

/** In the order in which a folder's files are read: a format gives way only to an earlier one. */
export const FORMATS = [docbank, coco, labelStudio, voc, ctdar, yolo, boxCsv, funsd];
/** Files like these, of words or of rows of numbers, may also lie beside pages that have classes. */
const LIKE_WORD_FILES = [funsd, docbank, yolo];
const LABEL_EXTENSION = /\.(json|xml|[ct]sv|txt)$/i;
const YOLO_SETTINGS = /(\.ya?ml|\.names|(^|[/\\])classes\.txt)$/i;
/** To tell what a folder holds, this many of its files of each extension are enough. */
const FILES_TO_TELL = 50;
const head = Buffer.alloc(65_536);

export interface LabelFile {
  path: string;
  /** `undefined` if it has the extension of a label file, and other content. */
  format?: LabelFormat;
}

/** Files in one folder with one extension are expected to be in one format. */
export const kindOf = (path: string): string => join(dirname(path), extname(path));

/** A file's first characters, which tell its format. */
export function headOf(path: string): string {
  try {
    const file = openSync(path, 'r');
    try {
      return new TextDecoder().decode(head.subarray(0, readSync(file, head)));
    } finally {
      closeSync(file);
    }
  } catch (error) {
    throw new InputError(`${path}: ${causeOf(error)}`);
  }
}

function sniff(path: string): LabelFile {
  const text = headOf(path);
  return { path, format: FORMATS.find((format) => format.matches(text)) };
}

/** The file or folder to read for an entry of the data: YOLO's settings stand for their folder. */
export function rootOf(entry: string): string {
  return YOLO_SETTINGS.test(entry) ? dirname(entry) : entry;
}

/** The entry if it is a file, or else the files in it that may hold labels. */
export async function* candidatesIn(entry: string): AsyncGenerator<string> {
  await stat(entry).catch((error: unknown) => {
    throw new InputError(`${entry}: ${causeOf(error)}`);
  });
  const root = rootOf(entry);
  if (!(await stat(root)).isDirectory()) {
    yield entry;
    return;
  }
  for await (const { path, error } of walkFolder(root, (path) => LABEL_EXTENSION.test(path))) {
    if (!error) yield path;
  }
}

/** Enough of an entry's candidates to tell what it holds. */
export async function* someCandidatesIn(entry: string): AsyncGenerator<string> {
  const counts = new Map<string, number>();
  for await (const file of candidatesIn(entry)) {
    const count = counts.get(kindOf(file)) ?? 0;
    counts.set(kindOf(file), count + 1);
    if (count < FILES_TO_TELL) yield file;
  }
}

/** A wrong encoding or broken JSON is a more useful cause than the list of formats. */
export async function refuseUnreadable(file: string): Promise<void> {
  if (!LABEL_EXTENSION.test(file)) return;
  if ((await readText(file)).trim() === '')
    throw new InputError(`${file}: the file is empty: export it again`);
  if (/\.json$/i.test(file)) await readJson(file);
}

export async function findLabelFiles(entry: string): Promise<LabelFile[]> {
  const files: LabelFile[] = [];
  for await (const path of candidatesIn(entry)) files.push(sniff(path));
  if (files.some(({ format }) => format)) return files;
  if (files.at(0)?.path === entry) await refuseUnreadable(entry);
  const names = FORMATS.map(({ name }) => name).sort((a, b) => a.localeCompare(b, 'en'));
  throw new InputError(`${entry}: it holds no box labels: give one of ${names.join(', ')}`);
}

/** The folders of a data set of words, such as `images` and `training_data`, are not classes. */
async function holdsClasses(path: string): Promise<boolean> {
  const { files } = await listClasses([path]).catch(() => ({ files: [] }));
  const labels = [...new Set(files.map(({ label }) => label))];
  return labels.filter((label) => !IMAGE_FOLDER.test(label) && !splitOfFolder(label)).length > 1;
}

/** Whether a file or folder holds box labels, as opposed to classes. One that cannot be read does not. */
export async function holdsObjectLabels(path: string): Promise<boolean> {
  let holdsWords = false;
  try {
    for await (const file of someCandidatesIn(path)) {
      const { format } = sniff(file);
      if (format && !LIKE_WORD_FILES.includes(format)) return true;
      holdsWords ||= format !== undefined;
    }
  } catch (error) {
    if (error instanceof InputError) return false;
    throw error;
  }
  return holdsWords && !(await holdsClasses(path));
}
