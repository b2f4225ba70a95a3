// Reads one entry of the user's data: a label file, or a folder of them in any formats.
import { SROIE_ROW } from '../../documents/word-files/tables.js';
import { InputError } from '../../system/errors.js';
import { mapAhead } from '../../system/pipeline.js';
import {
  candidatesIn,
  headOf,
  kindOf,
  refuseUnreadable,
  someCandidatesIn,
} from '../objects/discovery.js';
import { ImageFinder, stemOf } from '../objects/images.js';
import { FILES_AT_ONCE, problemOfFile, splitOf } from '../objects/label-set.js';
import { groupBy } from '../split.js';
import { cord } from './cord.js';
import { fieldFiles } from './field-files.js';
import type { EntityFormat, StatedDocument, Statement } from './format.js';
import { funsd, xfund } from './funsd.js';
import { kleister, labelsBeside } from './kleister.js';
import { labelStudio } from './label-studio.js';
import { valueCsv } from './value-csv.js';
import { valueJson } from './value-json.js';

/** A file is in the first that it matches. */
const FORMATS = [funsd, xfund, cord, kleister, labelStudio, valueCsv, valueJson, fieldFiles];

export interface SetDocument extends StatedDocument {
  set: string;
}

interface LabelFile {
  path: string;
  format?: EntityFormat;
  isForEntities: boolean;
  holdsLines: boolean;
}

function sniff(path: string, images: ImageFinder): LabelFile {
  const head = headOf(path);
  const format = FORMATS.find((format) => format.matches(head, path, images));
  const isForEntities = format !== undefined && (format.isForEntities?.(head) ?? true);
  return { path, format, isForEntities, holdsLines: SROIE_ROW.test(head.trimStart()) };
}

/** Whether a file or folder holds entities or values. One that cannot be read does not. */
export async function holdsEntityLabels(path: string): Promise<boolean> {
  const images = new ImageFinder();
  try {
    for await (const file of someCandidatesIn(labelsBeside(path))) {
      if (sniff(file, images).isForEntities) return true;
    }
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
  }
  return false;
}

/** The files that lie among those of single documents, and are unlike them or have no document. */
function straysOf(
  files: readonly LabelFile[],
  format: EntityFormat,
  images: ImageFinder,
): string[] {
  const own = files.filter((file) => file.format === format);
  const kinds = new Set(own.map(({ path }) => kindOf(path)));
  return files
    .filter((file) => !file.format && !file.holdsLines && kinds.has(kindOf(file.path)))
    .flatMap(({ path }) => {
      const { fault } = images.ofPage(path);
      if (fault) return format === fieldFiles ? [`${path}: ${fault}`] : [];
      return [`${path}: it is not ${format.name}, as the files beside it are: export it again`];
    });
}

export async function readSet(
  set: string,
  images: ImageFinder,
): Promise<{ documents: SetDocument[]; problems: string[] }> {
  const files: LabelFile[] = [];
  for await (const path of candidatesIn(labelsBeside(set))) files.push(sniff(path, images));
  // Files of bare words, boxes or classes are read only where no others are meant for entities.
  const meant = files.filter(({ isForEntities }) => isForEntities);
  const isAnyMeant = meant.length > 0;
  const chosen = new Set((isAnyMeant ? meant : files).flatMap(({ format }) => format ?? []));
  if (chosen.size === 0) {
    if (files.at(0)?.path === set) await refuseUnreadable(set);
    const names = FORMATS.map(({ name }) => name).join(', ');
    throw new InputError(`${set}: it holds no entity labels or values: give one of ${names}`);
  }
  const lines = files.filter(({ holdsLines }) => holdsLines).map(({ path }) => path);
  const surroundings = { images, lineFiles: groupBy(lines, stemOf) };

  const documents: SetDocument[] = [];
  let problems: string[] = [];
  for (const format of FORMATS.filter((format) => chosen.has(format))) {
    const { hasFilePerDocument } = format;
    if (hasFilePerDocument) problems = problems.concat(straysOf(files, format, images));
    // A form that is all `other` belongs with the rest, but a list of classes beside a table does not.
    const isWanted = (file: LabelFile): boolean =>
      hasFilePerDocument || file.isForEntities || !isAnyMeant;
    const read = ({ path }: LabelFile): Promise<Statement> =>
      format.read(path, surroundings).catch((error: unknown) => ({
        documents: [],
        problems: [problemOfFile(error, path, set, hasFilePerDocument)],
      }));
    const own = files.filter((file) => file.format === format && isWanted(file));
    for await (const statement of mapAhead(own, FILES_AT_ONCE, read)) {
      for (const problem of statement.problems ?? []) problems.push(problem);
      for (const document of statement.documents) {
        documents.push({ ...document, set, split: splitOf(document, set, hasFilePerDocument) });
      }
    }
  }
  if (documents.length + problems.length === 0) {
    throw new InputError(`${set}: it has no labelled documents: label some, and export them again`);
  }
  return { documents, problems };
}
