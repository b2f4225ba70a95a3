import { readdir, stat } from 'node:fs/promises';
import { basename, extname, join } from 'node:path';
import { CLUTTER, DOCUMENT_EXTENSION, walk } from '../../documents/walk.js';
import { causeOf, InputError } from '../../system/errors.js';
import { groupBy, splitNamed, type SplitName } from '../split.js';
import { labelKey, type ClassListing } from './labels.js';
import { readLabelTable } from './table.js';

const FORMS =
  'give a folder with a sub-folder for each class, a CSV of files and labels, or a label list';

async function entriesOf(folder: string): Promise<{ folders: string[]; files: string[] }> {
  const names = (await readdir(folder)).filter((name) => !CLUTTER.test(name)).sort();
  const paths = names.map((name) => join(folder, name));
  const kinds = await Promise.all(paths.map((path) => stat(path).catch(() => undefined)));
  return {
    folders: paths.filter((_, index) => kinds[index]?.isDirectory()),
    files: paths.filter((_, index) => !kinds[index]?.isDirectory()),
  };
}

function merge(listings: readonly ClassListing[]): ClassListing {
  return {
    files: listings.flatMap(({ files }) => files),
    problems: listings.flatMap(({ problems }) => problems),
  };
}

async function readClassFolder(folder: string, split?: SplitName): Promise<ClassListing> {
  const listing: ClassListing = { files: [], problems: [] };
  for await (const { path, error } of walk([folder])) {
    if (error) listing.problems.push(`${path}: ${error}`);
    else listing.files.push({ path, label: basename(folder), split });
  }
  return listing;
}

const isSplitList = (path: string): boolean =>
  /\.(txt|[ct]sv)$/i.test(path) && splitNamed(basename(path, extname(path))) !== undefined;

async function readFolder(root: string, split?: SplitName): Promise<ClassListing> {
  const { folders, files } = await entriesOf(root);
  const labelFolder = folders.find((folder) => /^labels$/i.test(basename(folder)));
  const nearby = [...files, ...(labelFolder ? (await entriesOf(labelFolder)).files : [])];
  const lists = nearby.filter(isSplitList);
  if (lists.length > 0) return merge(await Promise.all(lists.map(readLabelTable)));

  const splits = folders.map((folder) => splitNamed(basename(folder)));
  const isSplit = !split && splits.length > 0 && splits.every(Boolean);
  const tables = files.filter((file) => /\.[ct]sv$/i.test(file));
  if (!isSplit && folders.length < 2 && tables.length === 1) {
    const { files, problems } = await readLabelTable(tables[0]);
    return { files: files.map((file) => ({ ...file, split: file.split ?? split })), problems };
  }
  if (folders.length === 0) throw new InputError(`${root}: it holds no classes: ${FORMS}`);
  const parts = await Promise.all(
    folders.map((folder, i) =>
      isSplit ? readFolder(folder, splits[i]) : readClassFolder(folder, split),
    ),
  );
  const strays = files.filter((file) => DOCUMENT_EXTENSION.test(file));
  const problems = strays.map(
    (file) => `${file}: it has no class: move it into its class's folder`,
  );
  return merge([...parts, { files: [], problems }]);
}

async function readSource(path: string): Promise<ClassListing> {
  try {
    if ((await stat(path)).isDirectory()) return await readFolder(path);
    if (DOCUMENT_EXTENSION.test(path)) throw new InputError(`${path}: it has no class: ${FORMS}`);
    return await readLabelTable(path);
  } catch (error) {
    throw error instanceof InputError ? error : new InputError(`${path}: ${causeOf(error)}`);
  }
}

/** Lists labelled documents. A label that is spelt in several ways gets its commonest spelling. */
export async function listClasses(sources: readonly string[]): Promise<ClassListing> {
  const listing = merge(await Promise.all(sources.map(readSource)));
  for (const group of groupBy(listing.files, ({ label }) => labelKey(label)).values()) {
    const spellings = [...groupBy(group, ({ label }) => label.normalize())];
    const [[commonest]] = spellings.sort(([, a], [, b]) => b.length - a.length);
    for (const file of group) file.label = commonest;
  }
  return listing;
}
