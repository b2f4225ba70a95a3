// Reads one entry of the user's data: a label file, or a folder of them in any formats.
import { causeOf, InputError } from '../../system/errors.js';
import { mapAhead } from '../../system/pipeline.js';
import type { SplitName } from '../split.js';
import { coco } from './coco.js';
import { findLabelFiles, FORMATS, kindOf, type LabelFile, rootOf } from './discovery.js';
import { docbank } from './docbank.js';
import type { LabelFormat, StatedPage, Statement } from './format.js';
import { funsd } from './funsd.js';
import type { ImageFinder } from './images.js';
import { splitOfFile, splitOfFolders } from './splits.js';

export const FILES_AT_ONCE = 8;

export interface SetPage extends StatedPage {
  set: string;
  /** As the set spells them. Pages with the same classes share the array. */
  classes: readonly string[];
}

export interface LabelSet {
  pages: SetPage[];
  problems: string[];
}

/** A bad file for one page costs that page. One for many pages, or the whole set, stops the listing. */
export function problemOfFile(
  error: unknown,
  path: string,
  set: string,
  hasFilePerPage: boolean,
): string {
  const cause = causeOf(error);
  const message = cause.startsWith(path) ? cause : `${path}: ${cause}`;
  if (path === set || !hasFilePerPage) throw new InputError(message, { cause: error });
  return message;
}

/** The split that is stated, or else the one that the label file or a folder is named for. */
export function splitOf(
  { split, file, image }: Pick<StatedPage, 'split' | 'file' | 'image'>,
  set: string,
  hasFilePerPage: boolean,
): SplitName | undefined {
  return (
    split ??
    (hasFilePerPage ? undefined : splitOfFile(file)) ??
    splitOfFolders(file, rootOf(set)) ??
    splitOfFolders(image.path, rootOf(set))
  );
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
    const read = (path: string): Promise<Statement> =>
      format.read(path, images).catch((error: unknown) => ({
        pages: [],
        problems: [problemOfFile(error, path, set, format.hasFilePerPage)],
      }));
    for await (const statement of mapAhead(own, FILES_AT_ONCE, read)) statements.push(statement);

    const labelsMet = statements.flatMap(({ pages }) =>
      pages.flatMap(({ objects }) => objects.map(({ label }) => label)),
    );
    const met = [...new Set(labelsMet)];
    for (const { pages, classes = met, problems = [] } of statements) {
      for (const problem of problems) result.problems.push(problem);
      for (const page of pages.filter(({ image }) => isWanted(image.path))) {
        labelledBy.set(page.image.path, format);
        const split = splitOf(page, set, format.hasFilePerPage);
        result.pages.push({ ...page, set, classes, split });
      }
    }
  }
  if (result.pages.length + result.problems.length === 0) {
    throw new InputError(`${set}: it has no labelled pages: label some, and export them again`);
  }
  return result;
}
