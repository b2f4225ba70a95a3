// Reads one entry of the user's data: a label file, or a folder of them in any formats.
import { dirname, extname, join } from 'node:path';
import { causeOf, InputError } from '../../system/errors.js';
import { mapAhead } from '../../system/pipeline.js';
import { coco } from './coco.js';
import { findLabelFiles, FORMATS, type LabelFile, rootOf } from './discovery.js';
import { docbank } from './docbank.js';
import type { LabelFormat, StatedPage, Statement } from './format.js';
import { funsd } from './funsd.js';
import type { ImageFinder } from './images.js';
import { splitOfFile, splitOfFolders } from './splits.js';

const FILES_AT_ONCE = 8;

export interface SetPage extends StatedPage {
  set: string;
  /** As the set spells them. Pages with the same classes share the array. */
  classes: readonly string[];
}

export interface LabelSet {
  pages: SetPage[];
  problems: string[];
}

/** A bad file for one page costs that page. One for many pages stops the listing. */
async function readFile(
  path: string,
  format: LabelFormat,
  images: ImageFinder,
  isAlone: boolean,
): Promise<Statement> {
  try {
    return await format.read(path, images);
  } catch (error) {
    const cause = causeOf(error);
    const message = cause.startsWith(path) ? cause : `${path}: ${cause}`;
    if (isAlone || !format.hasFilePerPage) throw new InputError(message, { cause: error });
    return { pages: [], problems: [message] };
  }
}

/** Words give way to regions, and a COCO file to the DocBank tokens from which it was derived. */
function givesWay(format: LabelFormat, earlier: LabelFormat | undefined): boolean {
  if (format === funsd) return earlier !== undefined && earlier !== funsd;
  return format === coco && earlier === docbank;
}

/** The files of one format, and a problem for each file that lies among them and is unlike them. */
async function filesOf(
  format: LabelFormat,
  set: string,
  files: readonly LabelFile[],
  images: ImageFinder,
): Promise<{ paths: string[]; problems: string[] }> {
  const paths = files.filter((file) => file.format === format).map(({ path }) => path);
  if (!format.hasFilePerPage || paths.length === 0 || paths[0] === set)
    return { paths, problems: [] };
  if (format.complete) return { paths: await format.complete(paths, images), problems: [] };
  const kindOf = (path: string): string => join(dirname(path), extname(path));
  const kinds = new Set(paths.map(kindOf));
  const problems = files
    .filter(
      (file) => !file.format && kinds.has(kindOf(file.path)) && !images.ofPage(file.path).fault,
    )
    .map(
      ({ path }) =>
        `${path}: it is not ${format.name}, as the files beside it are: export it again`,
    );
  return { paths, problems };
}

export async function readSet(set: string, images: ImageFinder): Promise<LabelSet> {
  const files = await findLabelFiles(set);
  const labelledBy = new Map<string, LabelFormat>();
  const result: LabelSet = { pages: [], problems: [] };
  for (const format of FORMATS) {
    const isWanted = (image: string): boolean => !givesWay(format, labelledBy.get(image));
    const { paths, problems } = await filesOf(format, set, files, images);
    for (const problem of problems) result.problems.push(problem);
    const own = paths.filter((path) => format !== funsd || isWanted(images.ofPage(path).path));
    const statements: Statement[] = [];
    const read = (path: string): Promise<Statement> => readFile(path, format, images, path === set);
    for await (const statement of mapAhead(own, FILES_AT_ONCE, read)) statements.push(statement);

    const labelsMet = statements.flatMap(({ pages }) =>
      pages.flatMap(({ objects }) => objects.map(({ label }) => label)),
    );
    const met = [...new Set(labelsMet)];
    for (const { pages, classes = met, problems = [] } of statements) {
      for (const problem of problems) result.problems.push(problem);
      for (const page of pages.filter(({ image }) => isWanted(image.path))) {
        labelledBy.set(page.image.path, format);
        const split =
          page.split ??
          (format.hasFilePerPage ? undefined : splitOfFile(page.file)) ??
          splitOfFolders(page.file, rootOf(set)) ??
          splitOfFolders(page.image.path, rootOf(set));
        result.pages.push({ ...page, set, classes, split });
      }
    }
  }
  if (result.pages.length + result.problems.length === 0) {
    throw new InputError(`${set}: it has no labelled pages: label some, and export them again`);
  }
  return result;
}
