import { resolve } from 'node:path';
import { openDocument } from '../../documents/open.js';
import type { Document, OpenOptions } from '../../documents/page.js';
import { causeOf, InputError } from '../../system/errors.js';
import { mapAhead } from '../../system/pipeline.js';
import type { ProgressListener } from '../../system/progress.js';
import { printable } from '../../system/text.js';
import { labelKey } from '../classes/labels.js';
import { groupBy } from '../split.js';
import { ImageFinder } from './images.js';
import { readSet, type SetPage } from './label-set.js';
import type { ObjectListing, ObjectPage } from './labels.js';
import { placeObjects } from './placement.js';

export { holdsObjectLabels } from './discovery.js';

export const DOCUMENTS_AT_ONCE = 4;
/** A page that sets put in different splits goes to the one that comes first here. */
const SPLITS = ['test', 'validation', 'train'] as const;

export interface ListingOptions extends OpenOptions {
  onProgress?: ProgressListener;
}

/** Gives each class one spelling, the first that is met, and each list of classes one array. */
export class ClassNames {
  private readonly spellings = new Map<string, string>();
  private readonly lists = new Map<string, readonly string[]>();
  private readonly seen = new Map<string, string>();

  get all(): string[] {
    return [...this.spellings.values()];
  }

  spell(label: string): string {
    const known = this.seen.get(label);
    if (known !== undefined) return known;
    const spelling = this.spellings.get(labelKey(label)) ?? label.normalize();
    this.spellings.set(labelKey(label), spelling);
    this.seen.set(label, spelling);
    return spelling;
  }

  list(labels: readonly string[]): readonly string[] {
    const usable = labels.filter((label) => /^\P{Cc}+$/u.test(label));
    const spelt = [...new Set(usable.map((label) => this.spell(label)))];
    const key = spelt.join('\n');
    const list = this.lists.get(key) ?? spelt;
    this.lists.set(key, list);
    return list;
  }
}

export function problemOf(
  { file, image, page }: Pick<SetPage, 'file' | 'image' | 'page'>,
  cause: string,
): string {
  return `${file}: ${image.path}${page === undefined ? '' : `, page ${page}`}: ${cause}`;
}

async function placePage(stated: SetPage, document: Document): Promise<ObjectPage> {
  const { image, page = 1, classes: known, set, split } = stated;
  const { width, height } = await document.page(page);
  const objects = await placeObjects(stated, { width, height });
  return { path: image.path, page, width, height, objects, known, set, ...(split && { split }) };
}

/** Why the listings of one page cannot be joined into one. */
function conflictOf(listings: readonly SetPage[]): string | undefined {
  for (const [index, later] of listings.entries()) {
    const rival = listings
      .slice(0, index)
      .find(
        ({ set, classes }) =>
          set === later.set || classes.some((name) => later.classes.includes(name)),
      );
    if (rival?.file === later.file) return problemOf(rival, 'it is listed twice: keep one');
    if (rival)
      return problemOf(rival, `${later.file} labels it too: keep one, or name one as the data`);
  }
  return undefined;
}

function joined(a: ObjectPage, b: ObjectPage, names: ClassNames): ObjectPage {
  const split = SPLITS.find((name) => name === a.split || name === b.split);
  const known = names.list([...a.known, ...b.known]);
  return { ...a, objects: [...a.objects, ...b.objects], known, ...(split && { split }) };
}

/** All that is said of one document, which is opened once: its pages, and its problems as text. */
async function placeDocument(
  stated: readonly SetPage[],
  names: ClassNames,
  options: OpenOptions,
): Promise<(ObjectPage | string)[]> {
  const results: (ObjectPage | string)[] = [];
  let opening: Promise<Document> | undefined;
  for (const listings of groupBy(stated, ({ page = 1 }) => String(page)).values()) {
    const conflict = conflictOf(listings);
    if (conflict) results.push(conflict);
    const placed: ObjectPage[] = [];
    for (const listing of conflict ? [] : listings) {
      try {
        if (listing.fault) throw new InputError(listing.fault);
        opening ??= openDocument(listing.image.path, options);
        placed.push(await placePage(listing, await opening));
      } catch (error) {
        results.push(problemOf(listing, causeOf(error)));
      }
    }
    if (placed.length > 0) results.push(placed.reduce((a, b) => joined(a, b, names)));
  }
  await (await opening?.catch(() => undefined))?.close();
  return results;
}

/**
 * Lists the pages that label files and folders describe, with boxes in each page's shown frame.
 * A page with any bad label is left out, so that a lost object is not taught as background.
 */
export async function listObjects(
  data: readonly string[],
  { onProgress, ...options }: ListingOptions = {},
): Promise<ObjectListing> {
  const images = new ImageFinder();
  const names = new ClassNames();
  const stated: SetPage[] = [];
  const problems: string[] = [];
  for (const [entry] of groupBy(data, (path) => resolve(path)).values()) {
    const set = await readSet(entry, images);
    for (const problem of set.problems) problems.push(problem);
    const lists = new Map(
      [...new Set(set.pages.map(({ classes }) => classes))].map((classes) => [
        classes,
        names.list(classes),
      ]),
    );
    for (const page of set.pages) {
      if (page.image.fault) problems.push(problemOf(page, page.image.fault));
      else stated.push({ ...page, classes: lists.get(page.classes) ?? [] });
    }
  }
  const labels = names.all;

  const documents = [...groupBy(stated, ({ image }) => resolve(image.path)).values()];
  const place = (group: SetPage[]): Promise<(ObjectPage | string)[]> =>
    placeDocument(group, names, options);
  const pages: ObjectPage[] = [];
  let done = 0;
  for await (const results of mapAhead(documents, DOCUMENTS_AT_ONCE, place)) {
    for (const result of results) {
      if (typeof result === 'string') problems.push(result);
      else pages.push(result);
    }
    onProgress?.({ title: 'Reading labels', done: ++done, total: documents.length });
  }
  for (const { objects } of pages)
    for (const object of objects) object.label = names.spell(object.label);
  return { pages, labels, problems: problems.map(printable) };
}
