// Reads one entry of the user's data: a label file, or a folder of them in any formats.
import { causeOf, InputError } from '../../system/errors.js';
import { mapAhead } from '../../system/pipeline.js';
import { groupBy } from '../split.js';
import { coco } from './coco.js';
import { FORMATS, type LabelFile, labelFilesIn } from './discovery.js';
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
  { path, format }: LabelFile,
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

export async function readSet(set: string, images: ImageFinder): Promise<LabelSet> {
  const files: LabelFile[] = [];
  for await (const file of labelFilesIn(set)) files.push(file);
  if (files.length === 0) {
    const names = FORMATS.map(({ name }) => name).sort((a, b) => a.localeCompare(b, 'en'));
    throw new InputError(`${set}: it holds no box labels: give one of ${names.join(', ')}`);
  }
  const byFormat = groupBy(files, ({ format }) => format.name);
  const labelledBy = new Map<string, LabelFormat>();
  const result: LabelSet = { pages: [], problems: [] };
  for (const format of FORMATS) {
    const isWanted = (image: string): boolean => !givesWay(format, labelledBy.get(image));
    const own = (byFormat.get(format.name) ?? []).filter(
      ({ path }) => format !== funsd || isWanted(images.ofPage(path).path),
    );
    const statements: Statement[] = [];
    const read = (file: LabelFile): Promise<Statement> => readFile(file, images, file.path === set);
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
          splitOfFolders(page.file, set) ??
          splitOfFolders(page.image.path, set);
        result.pages.push({ ...page, set, classes, split });
      }
    }
  }
  return result;
}
